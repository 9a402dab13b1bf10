import { unique } from "@/domain/collections";
import type { CommonFinding, Finding, Fix, Severity } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Session } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";

/** All that there is to one kind of finding. `Fields` are those that its findings have and others lack. */
export interface Rule<Fields = unknown> {
  /** Its name in JSON, in mutes and in the manual, and the name of its file. It never changes. */
  kind: string;
  title: string;
  /** Unless a draft gives another. */
  severity: Severity;
  /** Whether an open finding is worth interrupting somebody for. */
  alarms: boolean;
  /** Its findings are about what passes between sessions, and so belong on `/interference`, as any with a `link` does. */
  betweenSessions?: true;
  /** Metadata-only mode records no content. A rule that `needs` some finds nothing; one that `quotes` it says less. */
  content: "none" | { needs: string } | { quotes: string };
  /** Its entry in docs/findings.md, in Markdown. `npm run docs` puts it there. */
  manual: { meaning: string; advice: string };
  /**
   * A pure function from a work tree's history to all its findings of this kind, past and present. Given `from`,
   * it may leave out those that last happened before then.
   */
  find(history: History, from?: Date): Draft<Fields>[];
  /**
   * Which findings may have come, gone or changed, if all the news is about `since` or later, and every session
   * that it is about has been active since. Open findings are examined anyway. A rule without this examines all.
   */
  affected?(history: History, since: Date): Affected;
  /**
   * What the user of one of a finding's sessions is to read of it in that terminal, if anything: a sentence that
   * follows "hookscope:". It is given once, with the finding's fix, and never for one that is dismissed or muted.
   */
  notice?(finding: CommonFinding & Fields, session: Session, history: History): string | undefined;
}

export type Affected = "all" | "none" | Lately;

/** Findings by when they last happened. */
export interface Lately {
  /** None has come or gone, or happened again, before this. */
  from: Date;
  /** Nor has one from before this opened again. */
  reopenedFrom: Date;
}

interface CitedEvent {
  id: number;
  at: Date;
  sessionId: string | null;
}

/** A sentence of a story, which is left out if the event that bears it out is missing. */
export interface DraftStep {
  text: string;
  event: CitedEvent | undefined;
}

/** A finding as its rule states it. Sessions, evidence, times and count follow from its events, unless given. */
export type Draft<Fields = unknown> = Fields &
  Partial<Omit<CommonFinding, "id" | "kind" | "title" | "status" | "project" | "story">> & {
    /** What makes it this incident and no other. It stays the same as the incident unfolds. */
    identity: string;
    /** Its cause is still there. */
    open: boolean;
    summary: string;
    story: readonly DraftStep[];
    /** Each time that it happened, if the story does not tell them all. */
    repeats?: readonly CitedEvent[];
  };

/** A finding that happened ten thousand times needs no more proof than its latest. */
const MAX_REPEATS_CITED = 50;

export const findingId = (kind: string, worktree: string, identity: string) =>
  hashId(kind, worktree, identity);

export const runRule = (rule: Rule, history: History, from?: Date): Finding[] =>
  rule.find(history, from).map((draft) => complete(draft, rule, history));

function complete(draft: Draft, { kind, title, severity }: Rule, { worktree, now }: History): Finding {
  const { identity, open, story, repeats = [], evidence, fixes = [], ...given } = draft;
  const steps = story.flatMap(({ text, event }) => (event ? { text, event } : []));
  const events = [...steps.map(({ event }) => event), ...repeats];
  const times = (repeats.length > 0 ? repeats : events).map(({ at }) => at).sort((a, b) => +a - +b);
  const cited = evidence ?? repeats.slice(-MAX_REPEATS_CITED).map(({ id }) => id);
  return {
    id: findingId(kind, worktree, identity),
    status: open ? "open" : "resolved",
    project: worktree,
    kind,
    title,
    severity,
    sessionIds: unique(events.flatMap(({ sessionId }) => sessionId ?? [])),
    evidence: unique([...steps.map(({ event }) => event.id), ...cited]),
    story: steps.map(({ text, event }) => ({ text, sessionId: event.sessionId, eventId: event.id })),
    // What can be done by hand may still be worth doing afterwards.
    fixes: buttonsFirst(fixes).filter(({ action }) => open || action === "manual"),
    count: Math.max(repeats.length, 1),
    firstAt: times[0] ?? now,
    lastAt: times.at(-1) ?? now,
    ...given,
  };
}

const buttonsFirst = (fixes: readonly Fix[]) =>
  fixes.toSorted((a, b) => Number(a.action === "manual") - Number(b.action === "manual"));

import { memoized } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { FileTrace, Origin } from "@/domain/findings/origin";
import type { Session } from "@/domain/sessions/session";
import { type Author, authorOf } from "@/lib/findings/analysis/hooks/authors";
import { shared } from "@/lib/findings/analysis/shared";
import { type Deed, deedsBefore } from "./deeds";
import { namesIn } from "./files";
import { probesOf, type Wording, wordingOf, wordsIn } from "./passage";
import type { Saying } from "./sayings";

/** All that the search for one saying's origin goes by. */
export interface Inquiry {
  history: History;
  saying: Saying;
  session: Session;
  author: Author;
  wording: Wording;
  probes: string[][];
  /** The files that it names. */
  names: string[];
  /** The latest first, the session's own among them. */
  deeds: Deed[];
  /** The files that a scan found to have to do with it, unless they were written afterwards. */
  traces: FileTrace[];
  /** The sessions that the same scan saw running. */
  live: string[];
  /** Whether a session's words are as good as this one's own. */
  isKin(sessionId: string): boolean;
}

/** A way from some deed to the saying. */
export interface Lead extends Pick<Origin, "tie" | "words"> {
  deed: Deed;
  carrier?: string;
}

const tracesOf = shared((history) => memoized((id: string) => history.snapshots("traces", [id])));

const startersOf = shared((history) =>
  memoized((sessionId: string) =>
    history.events(["session.nested"], { sessionId }).map(({ data }) => data.by),
  ),
);

export const authorOfSaying = (history: History, { run, sessionId, at }: Saying): Author => {
  const { event, command: hook = "", via = "", tool = run.subject ?? "" } = run;
  return authorOf(history, { sessionId, event, hook, via, tool, verdict: "answered" }, at);
};

export function inquiryInto(history: History, saying: Saying, session: Session): Inquiry {
  const wording = wordingOf(saying.text);
  const [probes, names] = [probesOf(wording), namesIn(wording.text)];
  const line = new Set([session.id]);
  for (const id of line) line.add(history.session(id)?.parentId ?? id);
  const note = tracesOf(history)(session.id).find(({ data }) => data.saying === saying.key);
  return {
    history,
    saying,
    session,
    author: authorOfSaying(history, saying),
    wording,
    probes,
    names,
    deeds: deedsBefore(history, saying.at, [...probes, ...names.map(wordsIn)]),
    traces: note?.data.files.filter(({ writtenAt }) => writtenAt <= +saying.at) ?? [],
    live: note?.data.live ?? [],
    // A hook that asks a second client for its answer speaks for itself.
    isKin: (id) => line.has(id) || startersOf(history)(id).some((by) => line.has(by)),
  };
}

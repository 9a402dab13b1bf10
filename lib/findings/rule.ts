import { unique } from "@/domain/collections";
import type { Diagnosis, Fix, Trouble } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";

export interface Detection<Found extends Diagnosis = Diagnosis> {
  /** What makes it this incident and no other. It stays the same as the incident unfolds. */
  identity: string;
  /** Its cause is still there. */
  open: boolean;
  diagnosis: Found;
}

/** A pure function from a work tree's history to all its findings of one kind, past and present. */
export interface Detector<Found extends Diagnosis = Diagnosis> {
  kind: Found["kind"];
  detect(history: History): Detection<Found>[];
}

/** What a finding rests on: a sentence, and the event that bears it out. */
export interface Beat {
  text: string;
  event: { id: number; at: Date; sessionId: string | null } | undefined;
}

type Account = Pick<Trouble, "severity" | "summary"> &
  Partial<Omit<Trouble, "kind" | "story" | "evidence">> & {
    identity: string;
    open: boolean;
    /** Beats whose event is missing are left out. */
    story: readonly Beat[];
    /** Each time that it happened, if the story does not tell them all. */
    repeats?: readonly NonNullable<Beat["event"]>[];
  };

export const buttonsFirst = (fixes: readonly Fix[]) =>
  fixes.toSorted((a, b) => Number(a.action === "manual") - Number(b.action === "manual"));

/** A finding that happened ten thousand times needs no more proof than its latest. */
const MAX_REPEATS_CITED = 50;

/** A detector whose findings take their evidence, sessions, times and count from the story that it tells. */
export const detector = (
  kind: Trouble["kind"],
  accounts: (history: History) => Account[],
): Detector<Trouble> => ({
  kind,
  detect: (history) =>
    accounts(history).map(({ identity, open, story, repeats = [], fixes = [], ...said }) => {
      const beats = story.flatMap(({ text, event }) => (event ? { text, event } : []));
      const events = [...beats.map(({ event }) => event), ...repeats];
      const times = (repeats.length > 0 ? repeats : events).map(({ at }) => at).sort((a, b) => +a - +b);
      const cited = [...beats.map(({ event }) => event), ...repeats.slice(-MAX_REPEATS_CITED)];
      return {
        identity,
        open,
        diagnosis: {
          kind,
          sessionIds: unique(events.flatMap(({ sessionId }) => sessionId ?? [])),
          evidence: unique(cited.map(({ id }) => id)),
          story: beats.map(({ text, event }) => ({ text, sessionId: event.sessionId, eventId: event.id })),
          // What can be done by hand may still be worth doing afterwards.
          fixes: buttonsFirst(fixes).filter(({ action }) => open || action === "manual"),
          count: Math.max(repeats.length, 1),
          firstAt: times[0] ?? history.now,
          lastAt: times.at(-1) ?? history.now,
          ...said,
        },
      };
    }),
});

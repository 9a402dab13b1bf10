import { messageOf } from "@/domain/errors";
import type { History } from "@/domain/findings/history";
import { storageFaultOf } from "@/domain/storage-fault";
import type { Detection, Detector } from "./rule";

interface Seen {
  id: number;
  at: Date;
  sessionId: string | null;
}

export interface Breakage {
  message: string;
  /** The event without which the detector works. Absent when there is none such. */
  event?: Seen;
}

/** More broken events than this are a broken detector. */
const MAX_SET_ASIDE = 20;

/**
 * Runs a detector. If it throws, the event that breaks it is found by bisection and set aside, so that one
 * odd payload costs no other finding. `detections` is absent if the detector cannot be made to work.
 */
export function survive(
  { detect }: Detector,
  history: History,
): { detections?: Detection[]; breakages: Breakage[] } {
  const attempt = (view: History) => {
    try {
      return { detections: detect(view) };
    } catch (error) {
      if (storageFaultOf(error)) throw error;
      return { message: messageOf(error) };
    }
  };

  const breakages: Breakage[] = [];
  const isAside = (id: number) => breakages.some(({ event }) => event?.id === id);
  const read = new Map<number, Seen>();
  const upTo = (last: number) =>
    viewOf(history, ({ id, at, sessionId }) => {
      read.set(id, { id, at, sessionId });
      return id <= last && !isAside(id);
    });

  for (let result = attempt(history); ; result = attempt(upTo(Number.POSITIVE_INFINITY))) {
    const { detections, message = "" } = result;
    if (detections) return { detections, breakages };
    if (breakages.length === MAX_SET_ASIDE || !attempt(upTo(0)).detections) {
      return { breakages: [...breakages, { message }] };
    }

    attempt(upTo(Number.POSITIVE_INFINITY));
    let [works, breaks] = [0, [...read.keys()].reduce((a, b) => Math.max(a, b), 0)];
    while (breaks - works > 1) {
      const middle = Math.floor((works + breaks) / 2);
      if (attempt(upTo(middle)).detections) works = middle;
      else breaks = middle;
    }
    breakages.push({ message, event: read.get(breaks) });
  }
}

const viewOf = (history: History, shows: (event: Seen) => boolean): History => ({
  ...history,
  events: (kinds, narrowing) => history.events(kinds, narrowing).filter(shows),
  rows: (kinds, narrowing) => history.rows(kinds, narrowing).filter(shows),
  event(kind, id) {
    const event = history.event(kind, id);
    return event && shows(event) ? event : undefined;
  },
});

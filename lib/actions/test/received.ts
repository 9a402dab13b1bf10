import { groupBy } from "@/domain/collections";
import type { CreditedEffect, Firing } from "@/domain/hooks/firing";

/** One thing that a hook did to a session. */
export interface Received extends CreditedEffect {
  event: string;
  /** A line of what it said. */
  line: string;
}

const VARYING = [
  // Paths, which may hold a random name.
  /(?<![\w.])(?:\/[^\s/"'`]+){2,}/g,
  // Numbers, times and ids.
  /[\w-]*\d[\w-]*/g,
  /\b[a-f]{6,}\b/g,
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|AM\b|PM\b)[a-z]*/g,
];
/** "1 second", "2 seconds". */
const PLURAL = /(?<=# [a-z]+)s\b/g;

/** Text less what differs from one session to the next in any case. */
export const steady = (text: string) =>
  VARYING.reduce((rest, pattern) => rest.replace(pattern, "#"), text)
    .replace(PLURAL, "")
    .trim();

export const receivedIn = (firings: readonly Firing[]): Received[] =>
  firings.flatMap(({ event, stood }) =>
    stood.flatMap((effect) => {
      const said = effect.input ? JSON.stringify(effect.input) : (effect.text ?? "");
      const lines = said.split("\n").filter((line) => line.trim());
      return (lines.length > 0 ? lines : [""]).map((line) => ({ ...effect, event, line }));
    }),
  );

const deedOf = ({ event, by, kind }: Received) => JSON.stringify([event, by, kind]);
const keyOf = (one: Received) => deedOf(one) + steady(one.line);

/**
 * How a session's lot differs from that of the same session alone. Where the runs alone disagree on a hook's words,
 * as with a tip of the day, only its deeds are compared. A failure is a finding's matter, and no difference.
 */
export function differences(got: readonly Received[], alone: readonly (readonly Received[])[]) {
  const all = alone.flat();
  const keys = alone.map((run) => new Set(run.map(keyOf)));
  const failing = new Set([...got, ...all].flatMap(({ kind, by }) => (kind === "failed" ? by : [])));
  // What only the first has is a greeting, and a memory plugin has nothing to recall there.
  const unsteady = new Set(
    alone
      .slice(1)
      .flatMap((run) => run.filter((one) => keys.some((known) => !known.has(keyOf(one)))).map(deedOf)),
  );
  const compared = (one: Received) => (unsteady.has(deedOf(one)) ? deedOf(one) : keyOf(one));
  const has = (run: readonly Received[]) => {
    const known = new Set(run.map(compared));
    return (one: Received) => known.has(compared(one));
  };
  const [wasGot, wasEverGot, wasAlwaysGot] = [has(got), has(all), alone.map(has)];
  const firstOfEach = (list: Received[]) =>
    [...groupBy(list, deedOf).values()].flatMap(([first]) => (failing.has(first.by) ? [] : first));
  return {
    extra: firstOfEach(got.filter((one) => !wasEverGot(one))),
    missing: firstOfEach(all.filter((one) => !wasGot(one) && wasAlwaysGot.every((was) => was(one)))),
  };
}

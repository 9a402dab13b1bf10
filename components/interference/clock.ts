import { sum, unique } from "@/domain/collections";

/** A stretch in which nothing happened. Places are fractions of the drawing's width. */
export interface Fold {
  from: number;
  to: number;
  ms: number;
}

const FOLD_WIDTH = 0.035;
const MOST_FOLDS = 8;
/** So that a lone event between two folds has room. */
const LEAST_SHARE = 0.15;
const TICK_SPACING = 0.15;

/** One clock for some moments, on which the longest silences of more than `idleMs` take a fixed width. */
export function foldedClock(moments: readonly number[], idleMs: number) {
  const times = unique(moments).sort((a, b) => a - b);
  const gaps = times.slice(1).map((to, index) => ({ from: times[index] ?? to, to }));
  const silences = gaps
    .filter(({ from, to }) => to - from > idleMs)
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .slice(0, MOST_FOLDS)
    .sort((a, b) => a.from - b.from);

  const spans = [times[0] ?? 0, ...silences.map(({ to }) => to)].map((from, index) => ({
    from,
    ms: (silences[index]?.from ?? times.at(-1) ?? from) - from,
  }));
  const least = Math.max(1, (LEAST_SHARE * sum(spans.map(({ ms }) => ms))) / spans.length);
  const perMs = (1 - silences.length * FOLD_WIDTH) / sum(spans.map(({ ms }) => ms + least));
  let edge = 0;
  const stretches = spans.map(({ from, ms }) => {
    const left = edge;
    edge += (ms + least) * perMs + FOLD_WIDTH;
    return { from, left, right: edge - FOLD_WIDTH };
  });

  function place(time: number): number {
    const { from, left } = stretches.findLast(({ from }) => from <= time) ?? { from: time, left: 0 };
    return left + (time - from + least / 2) * perMs;
  }

  const folds = silences.map(({ from, to }, index): Fold => {
    const left = stretches[index]?.right ?? 0;
    return { from: left, to: left + FOLD_WIDTH, ms: to - from };
  });

  const ticks: number[] = [];
  for (const time of times) {
    const last = ticks.at(-1);
    // A tick is labelled to the second.
    if (last === undefined || (time - last >= 1000 && place(time) - place(last) >= TICK_SPACING))
      ticks.push(time);
  }
  return { place, folds, ticks };
}

/** Ascending places, each moved as little as leaves `room` between neighbours and all within the drawing. */
export function spread(places: readonly number[], room: number): number[] {
  let floor = 0;
  return places.map((place, index) => {
    const moved = Math.min(Math.max(place, floor), 1 - (places.length - 1 - index) * room);
    floor = moved + room;
    return moved;
  });
}

import { busyTime, type Fold, foldAfter, foldedScale, project } from "@/components/time-scale/scale";
import { clamp } from "@/components/time-scale/search";
import { unique } from "@/domain/collections";

/** Of the drawing's width. */
const FOLD_SHARE = 0.035;
const TICK_SPACING = 0.15;
/** Of the busy time, shared out to both sides of each busy stretch, so that a lone event has room. */
const PADDING_SHARE = 0.15;
const MOST_FOLDS = 8;

/** One axis for some moments, on which the longest silences of over `idleMs` are folded. An x is from 0 to 1. */
export function axisOf(moments: readonly number[], idleMs: number) {
  const times = unique(moments).sort((a, b) => a - b);
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const silences = times
    .map((end, index) => ({ start: times[index - 1] ?? end, end }))
    .filter(({ start, end }) => end - start > idleMs)
    .sort((a, b) => b.end - b.start - (a.end - a.start))
    .slice(0, MOST_FOLDS)
    .sort((a, b) => a.start - b.start);

  const busy = silences.reduce((rest, { start, end }) => rest - (end - start), last - first);
  const padding = clamp((PADDING_SHARE * busy) / (2 * (silences.length + 1)), 1, idleMs / 4);
  const folds: Fold[] = [];
  for (const { start, end } of silences)
    folds.push(foldAfter(folds.at(-1), { start: start + padding, end: end - padding }));
  const whole = { start: first - padding, end: last + padding };
  const foldWidth = (busyTime(whole, folds) * FOLD_SHARE) / (1 - folds.length * FOLD_SHARE);
  const { xOf } = project(foldedScale(whole, folds, foldWidth), whole, 1);

  const ticks: { at: number; x: number }[] = [];
  for (const at of times) {
    const [before, x] = [ticks.at(-1), xOf(at)];
    // A tick is labelled to the second.
    if (!before || (at - before.at >= 1000 && x - before.x >= TICK_SPACING)) ticks.push({ at, x });
  }
  return {
    xOf,
    ticks,
    folds: folds.map(({ start, end }) => ({ from: xOf(start), to: xOf(end), ms: end - start + 2 * padding })),
  };
}

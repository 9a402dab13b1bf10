import type { Interval } from "./rows";
import { clamp, firstWhere } from "./search";

/** A longer silence than this is folded. */
export const IDLE_MS = 30_000;
/** The share of the busy time that one fold is given, and that all together are. */
const FOLD_SHARE = 0.05;
const FOLDS_SHARE = 0.25;
/** Zooming ends here. */
const NARROWEST_MS = 10;

export interface Fold extends Interval {
  /** The position of its start. */
  position: number;
}

/** Maps time to positions, in which a busy millisecond is 1 long and every fold is equally short. */
export interface Scale {
  whole: Interval;
  folds: Fold[];
  positionOf(time: number): number;
  timeAt(position: number): number;
}

/** `times` are in order. `earliest` is for a span that began before the first of them. */
export function foldedScale(times: readonly number[], earliest = times[0] ?? 0): Scale {
  const gaps: Interval[] = [];
  let last = times[0] ?? earliest;
  for (const time of times) {
    if (time - last > IDLE_MS) gaps.push({ start: last, end: time });
    last = time;
  }
  const busy = gaps.reduce((rest, { start, end }) => rest - (end - start), last - earliest);
  const width = clamp(busy * Math.min(FOLD_SHARE, FOLDS_SHARE / gaps.length), NARROWEST_MS, IDLE_MS);

  let saved = earliest;
  const folds = gaps.map(({ start, end }) => {
    const position = start - saved;
    saved += end - start - width;
    return { start, end, position };
  });
  // Keeps the first and last marks clear of the edges.
  const margin = Math.max((last - saved) * 0.012, NARROWEST_MS);

  return {
    whole: { start: earliest - margin, end: last + margin },
    folds,
    positionOf(time) {
      const fold = folds[firstWhere(folds, ({ start }) => start > time) - 1];
      if (!fold) return time - earliest;
      const { start, end, position } = fold;
      return time < end
        ? position + (width * (time - start)) / (end - start)
        : position + width + (time - end);
    },
    timeAt(place) {
      const fold = folds[firstWhere(folds, ({ position }) => position > place) - 1];
      if (!fold) return place + earliest;
      const past = place - fold.position;
      return past < width ? fold.start + ((fold.end - fold.start) * past) / width : fold.end + (past - width);
    },
  };
}

/** A stretch of time laid over so many pixels. */
export interface Projection {
  width: number;
  xOf(time: number): number;
  timeAt(x: number): number;
  /** Outside the folds. */
  msPerPixel: number;
}

export function project(scale: Scale, view: Interval, width: number): Projection {
  const left = scale.positionOf(view.start);
  const msPerPixel = (scale.positionOf(view.end) - left) / width;
  return {
    width,
    msPerPixel,
    xOf: (time) => (scale.positionOf(time) - left) / msPerPixel,
    timeAt: (x) => scale.timeAt(left + x * msPerPixel),
  };
}

/**
 * Makes the view `factor` times as wide around `anchor`, then shifts it. Both are shares of its width.
 * It never leaves the session.
 */
export function moveView(scale: Scale, view: Interval, { factor = 1, anchor = 0.5, shift = 0 }): Interval {
  const [least, most] = [scale.positionOf(scale.whole.start), scale.positionOf(scale.whole.end)];
  const left = scale.positionOf(view.start);
  const before = scale.positionOf(view.end) - left;
  const width = clamp(before * factor, NARROWEST_MS, most - least);
  const start = clamp(left + (before - width) * anchor + shift * width, least, most - width);
  return width === most - least
    ? scale.whole
    : { start: scale.timeAt(start), end: scale.timeAt(start + width) };
}

/** Where `time` stands in the view: 0 at its start, 1 at its end. */
export const shareOf = (scale: Scale, view: Interval, time: number) => project(scale, view, 1).xOf(time);

export const centreOn = (scale: Scale, view: Interval, time: number) =>
  moveView(scale, view, { shift: shareOf(scale, view, time) - 0.5 });

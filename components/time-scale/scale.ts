import { clamp, firstWhere } from "./search";

/** A longer silence than this is folded. */
export const IDLE_MS = 30_000;
/** Zooming ends here. */
export const NARROWEST_MS = 10;

export interface Interval {
  start: number;
  end: number;
}

/** A silence. It knows only of those before it, so that one more can be added without touching the rest. */
export interface Fold extends Interval {
  index: number;
  /** How long all the folds before it lasted. */
  idleBefore: number;
}

const idleThrough = (fold: Fold | undefined) => (fold ? fold.idleBefore + fold.end - fold.start : 0);

export const foldAfter = (previous: Fold | undefined, { start, end }: Interval): Fold => ({
  start,
  end,
  index: previous ? previous.index + 1 : 0,
  idleBefore: idleThrough(previous),
});

export const busyTime = ({ start, end }: Interval, folds: readonly Fold[]) =>
  end - start - idleThrough(folds.at(-1));

/** Maps time to positions, in which a busy millisecond is 1 long and every fold is `foldWidth`. */
export interface Scale {
  whole: Interval;
  folds: readonly Fold[];
  foldWidth: number;
  positionOf(time: number): number;
  timeAt(position: number): number;
}

export function foldedScale(whole: Interval, folds: readonly Fold[], foldWidth: number): Scale {
  const leftOf = ({ start, index, idleBefore }: Fold) => start - whole.start - idleBefore + index * foldWidth;
  return {
    whole,
    folds,
    foldWidth,
    positionOf(time) {
      const fold = folds[firstWhere(folds, ({ start }) => start > time) - 1];
      if (!fold) return time - whole.start;
      const { start, end } = fold;
      return (
        leftOf(fold) + (time < end ? (foldWidth * (time - start)) / (end - start) : foldWidth + (time - end))
      );
    },
    timeAt(position) {
      const fold = folds[firstWhere(folds, (one) => leftOf(one) > position) - 1];
      if (!fold) return whole.start + position;
      const { start, end } = fold;
      const past = position - leftOf(fold);
      return past < foldWidth ? start + ((end - start) * past) / foldWidth : end + (past - foldWidth);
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

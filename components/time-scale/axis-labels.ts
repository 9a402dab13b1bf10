import { formatDuration } from "@/domain/text/format";
import type { Interval, Projection, Scale } from "./scale";
import { firstWhere } from "./search";
import { clockText, dayStartsOf, dayText, spansDays, ticksOf } from "./ticks";

/** Between a label and its line, and between two labels. */
const INSET = 4;
const GAP = 10;
const NARROWEST_FOLD = 3;

interface AxisLabel {
  text: string;
  left: number;
  right: number;
  /** Where its moment is. The name of a fold has none. */
  line?: number;
  isDay?: boolean;
}

/** Folds are all as wide, so either none can be seen or few enough fit. */
export function foldsInView({ folds, foldWidth }: Scale, { width, msPerPixel, timeAt }: Projection) {
  if (foldWidth / msPerPixel < NARROWEST_FOLD) return [];
  const [from, to] = [timeAt(0), timeAt(width)];
  return folds.slice(
    firstWhere(folds, ({ end }) => end > from),
    firstWhere(folds, ({ start }) => start > to),
  );
}

/** What is written along the axis of a session that lasts for `life`. Of two that collide, the more telling stays. */
export function axisLabels(
  { scale, life }: { scale: Scale; life: Interval },
  projection: Projection,
  widthOf: (text: string) => number,
): AxisLabel[] {
  const { xOf, timeAt, width } = projection;
  const labels: AxisLabel[] = [];

  function place(text: string, lefts: number[], rest?: Partial<AxisLabel>): void {
    const wide = widthOf(text);
    const isFree = (left: number) =>
      left >= 0 &&
      left + wide <= width &&
      labels.every((other) => left >= other.right + GAP || left + wide + GAP <= other.left);
    const left = lefts.find(isFree);
    if (left !== undefined) labels.push({ text, left, right: left + wide, ...rest });
  }

  function placeAt(line: number, text: string, isDay = false): void {
    const turns = line + INSET + widthOf(text) > width;
    place(text, [turns ? line - INSET - widthOf(text) : line + INSET], { line, isDay });
  }

  const days = spansDays(life) ? dayStartsOf(scale, projection, life) : [];
  for (const [index, time] of days.entries()) {
    const full = `${dayText(time)} ${clockText(time).slice(0, 8)}`;
    const crowded = [days[index - 1], days[index + 1]].some(
      (other) => other !== undefined && Math.abs(xOf(other) - xOf(time)) < 2 * (widthOf(full) + GAP),
    );
    placeAt(xOf(time), crowded ? dayText(time) : full, true);
  }

  const ticks = ticksOf(scale, projection);
  for (const { x, text, resumes } of ticks) if (resumes) placeAt(x, text);
  for (const { start, end } of foldsInView(scale, projection)) {
    const text = `⋯ ${formatDuration(end - start)}`;
    const [first, last] = [Math.max(xOf(start), 0), Math.min(xOf(end), width) - widthOf(text)];
    if (first <= last) place(text, [(first + last) / 2, Math.max(first, last - 2 * INSET)]);
  }
  for (const { x, text, resumes } of ticks) if (!resumes) placeAt(x, text);
  // The view is inside a silence.
  if (labels.every(({ line }) => line === undefined)) placeAt(0, clockText(timeAt(0)).slice(0, 8));
  return labels;
}

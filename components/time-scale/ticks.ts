import type { Interval, Projection, Scale } from "./scale";
import { clamp, firstWhere } from "./search";

const SPACING = 110;
const seconds = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, ...seconds.map((count) => count * 1000)];

/** The local time of day, to the millisecond. */
export function clockText(time: number): string {
  const date = new Date(time);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

export const dayText = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" }).format;

const nextMidnight = (time: number) => new Date(time).setHours(24, 0, 0, 0);

export const spansDays = ({ start, end }: Interval) => end >= nextMidnight(start);

export const daysText = (span: Interval) =>
  spansDays(span)
    ? `${dayText(span.start)} – ${dayText(span.end)}`
    : new Date(span.start).toLocaleDateString("en-GB", { dateStyle: "medium" });

/** The time itself or, if it is in a fold, the fold's end. */
function unfolded({ folds }: Scale, time: number): number {
  const fold = folds[firstWhere(folds, ({ end }) => end > time)];
  return fold && fold.start < time ? fold.end : time;
}

interface Tick {
  x: number;
  text: string;
  /** It marks the end of a silence, in place of a round time inside it. */
  resumes: boolean;
}

/** Round times, far enough apart to read. They depend on the view's width alone, so they hold still in a pan. */
export function ticksOf(scale: Scale, { width, msPerPixel, xOf, timeAt }: Projection): Tick[] {
  const step = steps.find((ms) => ms >= msPerPixel * SPACING) ?? 3_600_000;
  const ticks = [];
  for (let from = 0; from < width; ) {
    const round = Math.ceil(timeAt(from) / step) * step;
    const time = unfolded(scale, round);
    const [x, resumes] = [xOf(time), time !== round];
    if (x < width) ticks.push({ x, resumes, text: clockText(time).slice(0, step < 1000 ? 12 : 8) });
    from = Math.max(x, from) + SPACING * 0.9;
  }
  return ticks;
}

/** The first moment in view of each day of `life` that is not all silence. */
export function dayStartsOf(scale: Scale, { width, timeAt }: Projection, life: Interval): number[] {
  const within = (x: number) => clamp(timeAt(x), life.start, life.end);
  const starts = [];
  for (
    let time = unfolded(scale, within(0));
    time <= within(width);
    time = unfolded(scale, nextMidnight(time))
  )
    starts.push(time);
  return starts;
}

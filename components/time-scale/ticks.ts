import type { Projection } from "./scale";

const SPACING = 110;
const seconds = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];
const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, ...seconds.map((count) => count * 1000)];

/** The local time of day, to the millisecond. */
export function clockText(time: number): string {
  const date = new Date(time);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

/** Round times, far enough apart to read. They depend on the view's width alone, so they hold still in a pan. */
export function ticksOf({ width, msPerPixel, xOf, timeAt }: Projection): { x: number; text: string }[] {
  const step = steps.find((ms) => ms >= msPerPixel * SPACING) ?? 3_600_000;
  const ticks = [];
  for (let from = 0; from < width; ) {
    const time = Math.ceil(timeAt(from) / step) * step;
    const x = xOf(time);
    const folded = xOf(time + 1) - xOf(time - 1) < 1.9 / msPerPixel;
    if (!folded && x < width) ticks.push({ x, text: clockText(time).slice(0, step < 1000 ? 12 : 8) });
    from = Math.max(x, from) + (folded ? 2 : SPACING * 0.9);
  }
  return ticks;
}

import type { Interval, Projection } from "@/components/time-scale/scale";
import { clamp } from "@/components/time-scale/search";
import type { Model } from "@/components/timeline/model/model";
import type { Surface } from "./use-canvas";

/* What the lanes and the minimap paint alike. */

export function fill(
  { pen }: Surface,
  colour: string,
  box: [x: number, y: number, width: number, height: number],
  alpha = 1,
): void {
  pen.fillStyle = colour;
  pen.globalAlpha = alpha;
  pen.fillRect(...box);
  pen.globalAlpha = 1;
}

/** A stretch's edges in whole pixels, at least one apart, and never far outside the canvas. */
export function edgesOf({ xOf, width }: Projection, { start, end }: Interval): [number, number] {
  const edge = (time: number) => Math.round(clamp(xOf(time), -4, width + 4));
  return [edge(start), Math.max(edge(end), edge(start) + 1)];
}

export function paintCaptures(
  surface: Surface,
  projection: Projection,
  { captures, scale }: Model,
  top = 0,
): void {
  for (const { from, to } of captures) {
    const [left, right] = edgesOf(projection, { start: from.at, end: to?.at ?? scale.whole.end });
    fill(surface, surface.palette.danger, [left, top, right - left, surface.height], 0.09);
  }
}

/** Fades all that is outside a stretch, and draws its edges. */
export function paintWindow(surface: Surface, [left, right]: [number, number], edgeColour: string): void {
  const { palette, width, height } = surface;
  fill(surface, palette.canvas, [0, 0, left, height], 0.65);
  fill(surface, palette.canvas, [right, 0, width - right, height], 0.65);
  for (const x of [left, right - 1]) fill(surface, edgeColour, [x, 0, 1, height]);
}

/** Lights a stretch of time, such as a row's. */
export function paintHighlight(
  surface: Surface,
  projection: Projection,
  stretch: Interval | null | undefined,
  colour: string,
  top = 0,
): void {
  if (!stretch) return;
  const [left, right] = edgesOf(projection, stretch);
  fill(surface, colour, [left, top, right - left, surface.height], 0.1);
  fill(surface, colour, [left, top, 1, surface.height], 0.8);
}

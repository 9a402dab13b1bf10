import type { Projection } from "@/components/time-scale/scale";
import { firstWhere } from "@/components/time-scale/search";
import type { Span } from "./rows";
import type { Track } from "./tracks";

export const LEVEL_HEIGHT = 15;
export const LANE_PADDING = 2;

export interface Lane {
  key: string;
  name: string;
  top: number;
  height: number;
  tracks: Track[];
}

/** Puts lanes one under the other, and leaves out the empty ones. */
export function stackLanes(lanes: Pick<Lane, "key" | "name" | "tracks">[]): Lane[] {
  let bottom = 0;
  return lanes
    .filter(({ tracks }) => tracks.length > 0)
    .map((lane) => {
      const levels = Math.max(...lane.tracks.map(({ level }) => level)) + 1;
      const [top, height] = [bottom, levels * LEVEL_HEIGHT + 2 * LANE_PADDING];
      bottom += height;
      return { ...lane, top, height };
    });
}

/** Nothing is drawn narrower, and what would fall inside that is left out. */
const THINNEST = 2;

/** Visits what is in view of a track: about as many spans as there are pixels, however many it has. */
export function visitVisible(
  { spans, reach }: Track,
  { width, xOf, timeAt }: Projection,
  visit: (span: Span, left: number, right: number) => void,
): void {
  let covered = timeAt(-LEVEL_HEIGHT);
  for (let index = 0; ; index++) {
    index = firstWhere(reach, (end) => end > covered, index);
    const span = spans[index];
    const left = span ? xOf(span.start) : width;
    if (!span || left >= width) return;
    const right = Math.max(xOf(span.end), left + THINNEST);
    visit(span, left, right);
    covered = Math.max(span.end, timeAt(left + THINNEST));
  }
}

/** How far off a pointer may be. */
const SLACK = 5;

/** The span nearest to a point. Of two that are as near, the one that is painted on top. */
export function spanAt(lanes: Lane[], projection: Projection, x: number, y: number): Span | undefined {
  const lane = lanes.find(({ top, height }) => y >= top && y < top + height);
  if (!lane) return undefined;
  const level = Math.trunc(
    Math.min(y - lane.top - LANE_PADDING, lane.height - 2 * LANE_PADDING - 1) / LEVEL_HEIGHT,
  );
  const time = projection.timeAt(x);

  let best: { span?: Span; distance: number } = { distance: SLACK };
  for (const { spans, reach, shape } of lane.tracks.filter((track) => track.level === level)) {
    const next = firstWhere(reach, (end) => end >= time);
    for (const span of spans.slice(Math.max(next - 1, 0), next + 1)) {
      const radius = shape === "diamond" || shape === "flag" ? SLACK : shape === "tick" ? 1 : 0;
      const distance = Math.max(
        0,
        projection.xOf(span.start) - x - radius,
        x - projection.xOf(span.end) - radius,
      );
      if (distance <= best.distance) best = { span, distance };
    }
  }
  return best.span;
}

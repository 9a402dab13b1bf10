import type { Tone } from "@/components/ui/classes";
import { inOrder } from "./outlines";
import { type Edits, Reduction } from "./reduction";
import type { Span } from "./rows";

/** Deeper than this, bars share a level. */
const DEEPEST = 8;

/** In the order of painting. */
const shapes = ["band", "bar", "tick", "diamond", "flag"] as const;
export type Shape = (typeof shapes)[number];

/** Spans that look the same, by start. Merging within one can therefore never hide a failure behind a success. */
export interface Track {
  shape: Shape;
  tone: Tone;
  level: number;
  spans: Span[];
  /** The latest end so far, for each span: unlike the ends, it can be searched. */
  reach: number[];
}

const rank = ({ shape, tone }: Track) => shapes.indexOf(shape) * 2 + Number(tone === "danger");

interface Stack {
  /** In the order of painting. */
  tracks: Track[];
  /** Until when each level is taken. */
  ends: number[];
}

export interface LaneStyle<Item> {
  markOf(span: Item): Pick<Track, "shape" | "tone">;
  /** The least time between two bars on one level. */
  clearanceMs?: number;
}

/** The spans of one lane, which reduce to its tracks. */
export type LaneSpans<Item extends Span> = Reduction<Item, Stack>;

/** The first level that is free, or else the one that is free soonest. */
function takeLevel(stack: Stack, { start, end }: Span, clearanceMs: number, edits: Edits): number {
  const { ends } = stack;
  let level = ends.findIndex((busy) => busy + clearanceMs <= start);
  if (level < 0) level = ends.length < DEEPEST ? ends.length : ends.indexOf(Math.min(...ends));
  edits.assign(stack, "ends", ends.toSpliced(level, 1, Math.max(end, ends[level] ?? end)));
  return level;
}

export const laneSpans = <Item extends Span>(
  { markOf, clearanceMs = 0 }: LaneStyle<Item>,
  undoDepth: number,
): LaneSpans<Item> =>
  new Reduction<Item, Stack>({
    undoDepth,
    compare: (a, b) => a.start - b.start || inOrder(a.head, b.head),
    start: () => ({ tracks: [], ends: [] }),
    step(stack, span, edits) {
      const { shape, tone } = markOf(span);
      const level = shape === "bar" ? takeLevel(stack, span, clearanceMs, edits) : 0;
      let track = stack.tracks.find((one) => one.level === level && one.shape === shape && one.tone === tone);
      if (!track) {
        track = { shape, tone, level, spans: [], reach: [] };
        const tracks = [...stack.tracks, track].sort((a, b) => rank(a) - rank(b));
        edits.assign(stack, "tracks", tracks);
      }
      edits.push(track.spans, span);
      edits.push(track.reach, Math.max(span.end, track.reach.at(-1) ?? span.end));
    },
  });

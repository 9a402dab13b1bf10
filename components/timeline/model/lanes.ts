import type { Tone } from "@/components/ui/classes";
import { groupBy } from "@/domain/collections";
import { shortId } from "@/domain/text/format";
import { toBands } from "./bands";
import { isStopOutcome, isToolCall, type Row, type Span } from "./rows";
import type { Projection } from "./scale";
import { firstWhere } from "./search";

export const LEVEL_HEIGHT = 15;
export const LANE_PADDING = 2;
/** Deeper than this, spans share a level. */
const DEEPEST = 8;
/** The hooks of one event end this close together even when the client gave them no duration. */
const TOGETHER_MS = 25;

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

export interface Lane {
  key: string;
  name: string;
  top: number;
  height: number;
  tracks: Track[];
}

/** Gives each span, in order of start, the first level that is free. */
export function createPacker(clearance = 0): (span: Span) => number {
  const ends: number[] = [];
  return ({ start, end }) => {
    let level = ends.findIndex((busy) => busy + clearance <= start);
    if (level < 0) level = ends.length < DEEPEST ? ends.length : ends.indexOf(Math.min(...ends));
    ends[level] = Math.max(end, ends[level] ?? end);
    return level;
  };
}

type Placing = Pick<Track, "shape" | "tone" | "level">;

function tracksOf<Item extends Span>(spans: Item[], place: (span: Item) => Placing): Track[] {
  const tracks: Track[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const { shape, tone, level } = place(span);
    let track = tracks.find((one) => one.level === level && one.shape === shape && one.tone === tone);
    if (!track) {
      track = { shape, tone, level, spans: [], reach: [] };
      tracks.push(track);
    }
    track.spans.push(span);
    track.reach.push(Math.max(span.end, track.reach.at(-1) ?? span.end));
  }
  const rank = ({ shape, tone }: Track) => shapes.indexOf(shape) * 2 + Number(tone === "danger");
  return tracks.sort((a, b) => rank(a) - rank(b));
}

function threadTracks(rows: Row[], toneOf: (row: Row) => Tone): Track[] {
  const pack = createPacker();
  return tracksOf(rows, (row) => {
    if (isToolCall(row.head))
      return { shape: "bar", tone: row.wrong ? "danger" : "accent", level: pack(row) };
    return {
      shape: row.wrong || isStopOutcome(row.head) ? "diamond" : "tick",
      tone: toneOf(row),
      level: 0,
    };
  });
}

/** Each subagent by what it was started as, in order of appearance. Namesakes are numbered. */
export function agentNames(rows: Row[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const { head } of rows) {
    if (head.agentId === null) continue;
    if (head.kind === "SubagentStart" && head.label) names.set(head.agentId, head.label);
    else if (!names.has(head.agentId)) names.set(head.agentId, shortId(head.agentId));
  }
  for (const [name, namesakes] of groupBy([...names], ([, name]) => name)) {
    if (namesakes.length > 1)
      for (const [index, [id]] of namesakes.entries()) names.set(id, `${name} ${index + 1}`);
  }
  return names;
}

export interface Flag extends Span {
  tone: Tone;
}

export function toLanes(rows: Row[], flags: Flag[], toneOf: (row: Row) => Tone): Lane[] {
  const { turns, iterations } = toBands(rows);
  const threads = groupBy(rows, ({ head }) =>
    head.kind === "hook.run" ? "hooks" : (head.agentId ?? "main"),
  );
  const thread = (key: string) => threadTracks(threads.get(key) ?? [], toneOf);
  const packHook = createPacker(TOGETHER_MS);

  const lanes: Lane[] = [];
  function add(key: string, name: string, tracks: Track[]): void {
    if (tracks.length === 0) return;
    const above = lanes.at(-1);
    const levels = Math.max(...tracks.map(({ level }) => level)) + 1;
    const top = above ? above.top + above.height : 0;
    lanes.push({ key, name, tracks, top, height: levels * LEVEL_HEIGHT + 2 * LANE_PADDING });
  }

  add(
    "findings",
    "Findings",
    tracksOf(flags, ({ tone }) => ({ shape: "flag", tone, level: 0 })),
  );
  add(
    "turns",
    "Turns",
    tracksOf(turns, () => ({ shape: "band", tone: "neutral", level: 0 })),
  );
  add(
    "loop",
    "Iterations",
    tracksOf(iterations, ({ foreign }) => ({ shape: "band", tone: foreign ? "danger" : "loop", level: 0 })),
  );
  add("main", "Main thread", thread("main"));
  add(
    "hooks",
    "Hooks",
    tracksOf(threads.get("hooks") ?? [], (row) => ({
      shape: "bar",
      tone: row.wrong ? "danger" : "neutral",
      level: packHook(row),
    })),
  );
  for (const [id, name] of agentNames(rows)) add(id, name, thread(id));
  return lanes;
}

/** Nothing is drawn narrower, and what would fall inside that is left out. */
export const THINNEST = 2;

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

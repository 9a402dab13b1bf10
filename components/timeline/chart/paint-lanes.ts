import { axisLabels, foldsInView } from "@/components/time-scale/axis-labels";
import type { Interval, Projection } from "@/components/time-scale/scale";
import { LANE_PADDING, LEVEL_HEIGHT, visitVisible } from "@/components/timeline/model/lanes";
import type { Model } from "@/components/timeline/model/model";
import type { Span } from "@/components/timeline/model/rows";
import type { Track } from "@/components/timeline/model/tracks";
import { labelOf } from "@/components/timeline/use-labels";
import type { Tone } from "@/components/ui/classes";
import { edgesOf, fill, paintCaptures, paintHighlight, paintWindow } from "./paint";
import type { Palette, Surface } from "./use-canvas";

export const AXIS_HEIGHT = 18;
/** A narrower span is a plain block, with no outline or text. */
const ROOMY = 42;
const TICK_HEIGHT = 6;

export interface Scene {
  model: Model;
  projection: Projection;
  scrollTop: number;
  range: Interval | null;
  selected: Span | undefined;
  hovered: Span | undefined;
}

const inkOf = (palette: Palette, tone: Tone) => palette[tone === "neutral" ? "muted" : tone];
const washOf = (palette: Palette, tone: Tone) =>
  palette[tone === "neutral" ? "hover" : (`${tone}-soft` as const)];

export function paintLanes(surface: Surface, scene: Scene): void {
  const { pen, palette, width, height } = surface;
  const { model, projection, range } = scene;
  paintCaptures(surface, projection, model, AXIS_HEIGHT);
  paintAxis(surface, scene);

  pen.save();
  pen.beginPath();
  pen.rect(0, AXIS_HEIGHT, width, height);
  pen.clip();
  for (const lane of model.lanes) {
    const top = AXIS_HEIGHT + lane.top - scene.scrollTop;
    if (top > height || top + lane.height < 0) continue;
    fill(surface, palette.line, [0, top + lane.height - 1, width, 1], 0.6);
    for (const track of lane.tracks)
      paintTrack(surface, scene, track, top + LANE_PADDING + track.level * LEVEL_HEIGHT);
  }
  pen.restore();

  if (range) paintWindow(surface, edgesOf(projection, range), palette.accent);
  paintHighlight(surface, projection, scene.hovered, palette.muted, AXIS_HEIGHT);
  paintHighlight(surface, projection, scene.selected, palette.accent, AXIS_HEIGHT);
}

function paintAxis(surface: Surface, { model, projection }: Scene): void {
  const { pen, palette, width, height } = surface;
  for (const fold of foldsInView(model.scale, projection)) {
    const [left, right] = edgesOf(projection, fold);
    fill(surface, palette.edge, [left, 0, right - left, height], 0.28);
  }
  const labels = axisLabels(model, projection, (text) => pen.measureText(text).width);
  for (const { text, left, line, isDay } of labels) {
    if (line !== undefined)
      fill(surface, isDay ? palette.muted : palette.line, [Math.round(line), 0, 1, height], 0.7);
    pen.fillStyle = isDay ? palette.ink : palette.muted;
    pen.fillText(text, left, AXIS_HEIGHT / 2 + 0.5);
  }
  fill(surface, palette.line, [0, AXIS_HEIGHT - 1, width, 1]);
}

const alphaOf = ({ shape, tone }: Track) =>
  shape === "band" ? 0.35 : shape === "bar" && tone !== "danger" ? 0.7 : 1;

function paintTrack(surface: Surface, { projection, selected }: Scene, track: Track, top: number): void {
  const { pen, palette } = surface;
  const ink = inkOf(palette, track.tone);
  const height = LEVEL_HEIGHT - 2;
  const middle = top + height / 2;
  const isSpan = track.shape === "bar" || track.shape === "band";
  let markedTo = Number.NEGATIVE_INFINITY;

  // A crowded track has a block in every other pixel. Those that touch are painted as one.
  const blocks: [left: number, right: number][] = [];
  function addBlock(left: number, right: number): void {
    const last = blocks.at(-1);
    if (last && left <= last[1]) last[1] = Math.max(last[1], right);
    else blocks.push([left, right]);
  }

  pen.fillStyle = ink;
  pen.globalAlpha = alphaOf(track);
  visitVisible(track, projection, (span, left, right) => {
    const x = Math.round(left);
    if (isSpan && right - left >= ROOMY) {
      paintBox(
        surface,
        track,
        span,
        [Math.max(x, -4), Math.min(Math.round(right), surface.width + 4), top],
        span === selected,
      );
    } else if (isSpan) {
      addBlock(x, Math.max(Math.round(right) - 1, x + 2));
    } else if (track.shape === "tick") {
      addBlock(x - 1, x + 1);
    } else if (x >= markedTo) {
      markedTo = x + 4;
      pen.beginPath();
      for (const [dx, dy] of outlines[track.shape === "flag" ? "flag" : "diamond"])
        pen.lineTo(x + dx, middle + dy);
      pen.fill();
    }
  });
  const tall = isSpan ? height : TICK_HEIGHT;
  for (const [left, right] of blocks) pen.fillRect(left, middle - tall / 2, right - left, tall);
  pen.globalAlpha = 1;
}

const outlines = {
  diamond: [
    [0, -5.5],
    [5, 0],
    [0, 5.5],
    [-5, 0],
  ],
  flag: [
    [0, -6],
    [9, -2.5],
    [1.5, 1],
    [1.5, 7],
    [0, 7],
  ],
} as const;

function paintBox(
  { pen, palette }: Surface,
  { tone, shape }: Track,
  { head, title }: Span,
  [left, right, top]: [number, number, number],
  selected: boolean,
): void {
  pen.save();
  pen.globalAlpha = 1;
  pen.beginPath();
  pen.roundRect(left + 0.5, top + 0.5, right - left - 2, LEVEL_HEIGHT - 2, 3);
  pen.fillStyle = washOf(palette, tone);
  pen.fill();
  pen.strokeStyle = inkOf(palette, tone);
  pen.globalAlpha = selected ? 1 : shape === "band" ? 0.25 : 0.5;
  pen.stroke();
  pen.globalAlpha = 1;
  pen.fillStyle = inkOf(palette, tone);
  const text = [title ?? head.tool, labelOf(head)].filter(Boolean).join(" · ");
  const x = Math.max(left, 0) + 5;
  pen.fillText(fitted(pen, text, right - x - 4), x, top + LEVEL_HEIGHT / 2);
  pen.restore();
}

/** Cut by its average letter, in two rounds: measuring each cut would take most of a frame. */
function fitted(pen: CanvasRenderingContext2D, text: string, room: number): string {
  let [kept, shown] = [text.length, text];
  for (let round = 0; round < 2 && room > 0; round++) {
    const { width } = pen.measureText(shown);
    if (width <= room) break;
    kept = Math.floor(((kept + round) * room) / width) - 1;
    shown = kept < 3 ? "" : `${text.slice(0, kept).replace(/[ ·]+$/, "")}…`;
  }
  return room > 0 ? shown : "";
}

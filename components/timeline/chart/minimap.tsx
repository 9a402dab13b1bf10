import { type PointerEvent, useCallback, useMemo, useRef } from "react";
import { centreOn, type Interval, moveView, type Projection, project } from "@/components/time-scale/scale";
import { firstWhere } from "@/components/time-scale/search";
import type { Model } from "@/components/timeline/model/model";
import type { Row, Span } from "@/components/timeline/model/rows";
import { useSize } from "@/components/timeline/use-size";
import { edgesOf, fill, paintCaptures, paintHighlight, paintWindow } from "./paint";
import { type Surface, useCanvas } from "./use-canvas";

const BAR = 3;

/** How many rows fall in each bar. */
function density(rows: readonly Row[], { width, timeAt }: Projection): number[] {
  let from = 0;
  return Array.from({ length: Math.ceil(width / BAR) }, (_, bar) => {
    const [before, end] = [from, timeAt((bar + 1) * BAR)];
    from = firstWhere(rows, ({ head }) => head.at >= end, from);
    return from - before;
  });
}

export interface MinimapProps {
  model: Model;
  view: Interval;
  range: Interval | null;
  selected: Span | undefined;
  hovered: Span | undefined;
  onView(view: Interval): void;
}

export function Minimap({ model, view, range, selected, hovered, onView }: MinimapProps) {
  const { scale } = model;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const projection = useMemo(() => project(scale, scale.whole, size.width), [scale, size.width]);
  const bars = useMemo(
    () => ({ all: density(model.rows, projection), wrong: density(model.wrongRows, projection) }),
    [model, projection],
  );

  const paint = useCallback(
    (surface: Surface) => {
      const { palette, height } = surface;
      paintCaptures(surface, projection, model);
      const most = Math.max(...bars.all, 3);
      for (const [bar, count] of bars.all.entries()) {
        const tall = Math.round(Math.sqrt(count / most) * (height - 7));
        if (count > 0) fill(surface, palette.muted, [bar * BAR, height - tall, BAR - 1, tall], 0.5);
        if (bars.wrong[bar]) fill(surface, palette.danger, [bar * BAR, 2, BAR - 1, 3]);
      }
      if (view !== scale.whole) {
        const [left, right] = edgesOf(projection, view);
        fill(surface, palette.ink, [left, 0, right - left, height], 0.08);
        paintWindow(surface, [left, right], palette.muted);
      }
      paintHighlight(surface, projection, range, palette.accent);
      paintHighlight(surface, projection, hovered, palette.muted);
      paintHighlight(surface, projection, selected, palette.accent);
    },
    [model, scale, projection, bars, view, range, selected, hovered],
  );
  useCanvas(canvas, size, paint);

  function moveTo({ nativeEvent: { offsetX } }: PointerEvent): void {
    // With all in view there is nothing to move, so a press zooms in there.
    const width = view === scale.whole ? moveView(scale, view, { factor: 0.25 }) : view;
    onView(centreOn(scale, width, projection.timeAt(offsetX)));
  }

  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="Minimap"
      className="h-full min-w-0 flex-1 cursor-ew-resize touch-none"
      onPointerDown={(press) => {
        if (press.button !== 0) return;
        press.currentTarget.setPointerCapture(press.pointerId);
        moveTo(press);
      }}
      onPointerMove={(move) => move.currentTarget.hasPointerCapture(move.pointerId) && moveTo(move)}
      onDoubleClick={() => onView(scale.whole)}
    />
  );
}

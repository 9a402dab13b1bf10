import { type MouseEvent, useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { type Interval, moveView, project } from "@/components/time-scale/scale";
import { clamp } from "@/components/time-scale/search";
import { clockText, daysText } from "@/components/time-scale/ticks";
import { rangeBetween } from "@/components/timeline/model/filters";
import { spanAt } from "@/components/timeline/model/lanes";
import type { Span } from "@/components/timeline/model/rows";
import { useSize } from "@/components/timeline/use-size";
import { cx } from "@/components/ui/classes";
import { formatDuration } from "@/domain/text/format";
import { LaneNames } from "./lane-names";
import { Minimap, type MinimapProps } from "./minimap";
import { AXIS_HEIGHT, paintLanes } from "./paint-lanes";
import { Tooltip } from "./tooltip";
import { type Surface, useCanvas } from "./use-canvas";

/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;

interface ChartProps extends MinimapProps {
  onRange(range: Interval | null): void;
  onSelect(id: number): void;
  onHover(span: Span | undefined): void;
}

export function Chart(props: ChartProps) {
  const { model, view, selected, hovered, onView, onRange, onSelect, onHover } = props;
  const { scale, lanes, life } = model;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const [scrollTop, setScrollTop] = useState(0);
  const [drag, setDrag] = useState<{ x: number; time: number; range?: Interval }>();
  const [pointer, setPointer] = useState<{ x: number; y: number }>();

  const projection = useMemo(() => project(scale, view, size.width), [scale, view, size.width]);
  const range = drag?.range ?? props.range;
  const paint = useCallback(
    (surface: Surface) => paintLanes(surface, { model, projection, scrollTop, range, selected, hovered }),
    [model, projection, scrollTop, range, selected, hovered],
  );
  useCanvas(canvas, size, paint);

  const spanUnder = ({ nativeEvent: { offsetX, offsetY } }: MouseEvent) =>
    offsetY < AXIS_HEIGHT ? undefined : spanAt(lanes, projection, offsetX, offsetY - AXIS_HEIGHT + scrollTop);

  function hover(span?: Span, at?: MouseEvent): void {
    onHover(span);
    setPointer(span && at && { x: at.clientX, y: at.clientY });
  }

  const onWheel = useEffectEvent((wheel: WheelEvent) => {
    wheel.preventDefault();
    const { deltaX, deltaY, shiftKey, ctrlKey, offsetX } = wheel;
    const pans = shiftKey || Math.abs(deltaX) > Math.abs(deltaY);
    // A pinch arrives as a wheel with Ctrl, in much smaller steps.
    const factor = 2 ** clamp(deltaY / (ctrlKey ? 60 : 240), -1, 1);
    onView(
      moveView(
        scale,
        view,
        pans ? { shift: (deltaX || deltaY) / size.width } : { factor, anchor: offsetX / size.width },
      ),
    );
    hover();
  });
  // React listens to wheels passively, and so could not keep a pinch from zooming the page.
  useEffect(() => {
    const element = canvas.current;
    const listener = (wheel: WheelEvent) => onWheel(wheel);
    element?.addEventListener("wheel", listener, { passive: false });
    return () => element?.removeEventListener("wheel", listener);
  }, []);

  const last = lanes.at(-1);
  const gutter = cx(
    "w-28 shrink-0 border-r text-muted text-xs",
    model.agents.size > 0 ? "md:w-44 xl:w-56" : "xl:w-36",
  );
  const inLife = (time: number) => clamp(time, life.start, life.end);

  return (
    <>
      <div className="flex h-6 shrink-0 border-b">
        <p className={cx(gutter, "truncate pl-4 leading-6")}>
          {formatDuration(life.end - life.start)} in all
        </p>
        <Minimap {...props} range={range} />
      </div>
      <div
        className="-mb-px flex max-h-[35dvh] min-h-14"
        style={{ height: AXIS_HEIGHT + (last ? last.top + last.height : 0) }}
      >
        <div className={cx(gutter, "relative flex flex-col")}>
          <p className="shrink-0 truncate border-b pl-4" style={{ height: AXIS_HEIGHT }}>
            {daysText({ start: inLife(view.start), end: inLife(view.end) })}
          </p>
          <LaneNames model={model} shownTo={scrollTop + size.height - AXIS_HEIGHT} onScroll={setScrollTop} />
        </div>
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Timeline from ${clockText(view.start)} to ${clockText(view.end)}`}
          className={cx("h-full min-w-0 flex-1 touch-none", pointer ? "cursor-pointer" : "cursor-crosshair")}
          onPointerDown={({ button, currentTarget, pointerId, nativeEvent: { offsetX: x } }) => {
            if (button !== 0) return;
            currentTarget.setPointerCapture(pointerId);
            setDrag({ x, time: projection.timeAt(x) });
          }}
          onPointerMove={(move) => {
            const x = clamp(move.nativeEvent.offsetX, 0, size.width);
            if (!drag) return hover(spanUnder(move), move);
            if (!drag.range && Math.abs(x - drag.x) < DRAG_PIXELS) return;
            setDrag({ ...drag, range: rangeBetween(drag.time, projection.timeAt(x)) });
            hover();
          }}
          onPointerUp={(release) => {
            if (!drag) return;
            const span = drag.range ? undefined : spanUnder(release);
            if (span) onSelect(span.head.id);
            else onRange(drag.range ?? null);
          }}
          onLostPointerCapture={() => setDrag(undefined)}
          onPointerLeave={() => hover()}
        />
      </div>
      {pointer && hovered && <Tooltip span={hovered} {...pointer} />}
    </>
  );
}

import { clockText } from "@/components/time-scale/ticks";
import { lookOf } from "@/components/timeline/event-look";
import type { Span } from "@/components/timeline/model/rows";
import { labelOf, useLabels } from "@/components/timeline/use-labels";
import { formatDuration } from "@/domain/text/format";

const WIDEST = 384;

export function Tooltip({ span: { head, title, start, end }, x, y }: { span: Span; x: number; y: number }) {
  useLabels([head]);
  const turns = x + WIDEST + 16 > innerWidth && x > innerWidth / 2;
  const side = turns ? { right: innerWidth - x + 8 } : { left: x + 12 };
  return (
    <div
      role="tooltip"
      className="pointer-events-none fixed z-10 rounded-md border border-edge bg-surface px-2.5 py-1.5 text-xs shadow-lg"
      style={{ ...side, top: y + 14, maxWidth: WIDEST }}
    >
      <p className="flex gap-2 whitespace-nowrap text-muted tabular-nums">
        <b className="truncate font-semibold text-ink">{title ?? lookOf(head).name}</b>
        {clockText(start)}
        {end > start && ` · ${formatDuration(end - start)}`}
      </p>
      <p className="wrap-anywhere line-clamp-3">{labelOf(head)}</p>
    </div>
  );
}

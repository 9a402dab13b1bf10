import { useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { firstWhere } from "@/components/time-scale/search";
import { spansDays } from "@/components/time-scale/ticks";
import { isOver, type Session } from "@/domain/sessions/session";
import { EventRow, ROW_HEIGHT } from "./event-row";
import { refusalOf } from "./model/answers";
import { type Filters, hiddenBetween } from "./model/filters";
import type { Model } from "./model/model";
import { eventsOf, type Row } from "./model/rows";
import { labelOf, loadedLabelOf, useLabels } from "./use-labels";
import { useSize } from "./use-size";

/** Rows beyond each edge that are rendered, and that have their labels loaded. */
const OVERSCAN = 8;
const LOOKAHEAD = 100;

interface RowListProps {
  session: Session;
  model: Model;
  rows: readonly Row[];
  filters: Filters;
  selected: Row | undefined;
  hoveredId: number | undefined;
  following: boolean;
  onScrollAway(): void;
  onSelect(id: number): void;
  onHover(row: Row | undefined): void;
}

function refusalText(row: Row): string | undefined {
  const run = refusalOf(row);
  return run && loadedLabelOf(run);
}

export function RowList(props: RowListProps) {
  const { session, model, rows, filters, selected, hoveredId, following, onSelect, onHover } = props;
  const scroller = useRef<HTMLElement>(null);
  const { height } = useSize(scroller);
  const [scrolledRows, setScrolledRows] = useState(0);

  const fitting = Math.ceil(height / ROW_HEIGHT);
  const top = Math.min(following ? rows.length : scrolledRows, Math.max(rows.length - fitting, 0));
  const first = Math.max(top - OVERSCAN, 0);
  // In steps, so that a scroll asks for labels now and then instead of at each row.
  const step = top - (top % (LOOKAHEAD / 2));
  const near = rows.slice(Math.max(step - LOOKAHEAD, 0), step + fitting + LOOKAHEAD);
  useLabels(near.flatMap((row) => [row.head, refusalOf(row) ?? []].flat()));

  function scrollTo(offset: number): void {
    scroller.current?.scrollTo(0, offset);
    setScrolledRows(Math.floor((scroller.current?.scrollTop ?? 0) / ROW_HEIGHT));
  }

  const revealSelection = useEffectEvent(() => {
    if (!selected || !scroller.current) return;
    const { scrollTop, clientHeight } = scroller.current;
    const offset = firstWhere(rows, ({ index }) => index >= selected.index) * ROW_HEIGHT;
    const [above, below] = [scrollTop - offset, offset + ROW_HEIGHT - scrollTop - clientHeight];
    if (Math.max(above, below) > 2 * ROW_HEIGHT) scrollTo(offset - clientHeight / 2);
    else if (above > 0) scrollTo(offset);
    else if (below > 0) scrollTo(scrollTop + below);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: Other filters make another list, read from its top.
  useLayoutEffect(() => scrollTo(0), [filters]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: New events must not pull the list back to the selection.
  useLayoutEffect(() => revealSelection(), [selected?.head.id, filters]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: The end moves with the rows and with the pane's height.
  useLayoutEffect(() => {
    if (following) scrollTo(rows.length * ROW_HEIGHT);
  }, [following, rows.length, height]);

  const dated = spansDays(model.life);
  const underway = !isOver(session.status) && session.activity !== "idle";

  return (
    <section
      ref={scroller}
      aria-label="Rows"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: A pane that scrolls must be within reach of the keyboard.
      tabIndex={0}
      className="@container relative min-w-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none] focus-visible:outline-solid"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        setScrolledRows(Math.floor(scrollTop / ROW_HEIGHT));
        // Measured against the height that was followed: a pane that has just shrunk is not the user's doing.
        if (following && scrollHeight - scrollTop - Math.max(clientHeight, height) > 2) props.onScrollAway();
      }}
      onPointerLeave={() => onHover(undefined)}
    >
      {rows.length === 0 && (
        <p className="p-8 text-center text-muted">No row matches the range and filters.</p>
      )}
      <ol
        aria-label="Events"
        className="absolute inset-x-0 top-0"
        style={{ height: rows.length * ROW_HEIGHT }}
      >
        {rows.slice(first, top + fitting + OVERSCAN).map((row, offset) => (
          <EventRow
            key={row.head.id}
            sessionId={session.id}
            project={session.project}
            row={row}
            position={first + offset}
            dated={dated}
            label={labelOf(row.head)}
            refusal={refusalText(row)}
            agent={model.agents.get(row.head.agentId ?? "")}
            flag={eventsOf(row)
              .map(({ id }) => model.flags.get(id))
              .find(Boolean)}
            hiddenBefore={hiddenBetween(rows[first + offset - 1], row, filters)}
            underway={underway && row.start >= model.lastTurnStart}
            selected={row === selected}
            hovered={row.head.id === hoveredId}
            onSelect={onSelect}
            onHover={onHover}
          />
        ))}
      </ol>
    </section>
  );
}

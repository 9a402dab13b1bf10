"use client";

import { type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useState } from "react";
import type { Outline } from "@/domain/events/timeline";
import type { Finding } from "@/domain/findings/finding";
import { isOver, type Session } from "@/domain/sessions/session";
import { buildModel } from "./build-model";
import { Chart } from "./chart/chart";
import { KeyHelp } from "./key-help";
import { type Commands, useShortcuts } from "./keys";
import { matches, noFilters, rangeBetween } from "./model/place";
import { type Interval, type Row, rowOfEvent, type Span, toRows } from "./model/rows";
import { centreOn, moveView, shareOf } from "./model/scale";
import { clamp } from "./model/search";
import { Panel, type Tab, tabAfter } from "./panel/panel";
import { RowList } from "./row-list";
import { Toolbar } from "./toolbar";
import { useOutlines } from "./use-outlines";
import { usePlace } from "./use-place";

interface TimelineProps {
  session: Session;
  findings: Finding[];
}

export function Timeline(props: TimelineProps) {
  const { events, failed } = useOutlines(props.session.id);
  if (events?.length) return <Loaded {...props} events={events} />;
  if (events) return <Notice>No events are recorded for this session yet.</Notice>;
  return (
    <Notice>
      {failed ? "The events could not be loaded. They will be when the console is back." : "Loading events…"}
    </Notice>
  );
}

const Notice = ({ children }: { children: ReactNode }) => (
  <p className="p-8 text-center text-muted">{children}</p>
);

/** Owns the selection, the range and the view. Everything under it is told them. */
function Loaded({ session, findings, events }: TimelineProps & { events: Outline[] }) {
  // Every refresh of the page brings the same findings as new objects.
  const findingsVersion = JSON.stringify(findings);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `findingsVersion` stands for `findings`.
  const model = useMemo(
    () => buildModel(events, session.id, findings),
    [events, session.id, findingsVersion],
  );
  const { rows, scale } = model;

  const [place, change] = usePlace();
  const { event, range, kind, tool, agent, errors } = place;
  const filters = useMemo(() => ({ range, kind, tool, agent, errors }), [range, kind, tool, agent, errors]);
  const shown = useMemo(() => rows.filter((row) => matches(row, filters)), [rows, filters]);
  // A link may select a reply that has no row.
  const selected = useMemo(
    () =>
      rowOfEvent(rows, event) ??
      toRows(
        events.filter(({ id }) => id === event),
        [],
        new Set([event ?? 0]),
      )[0],
    [rows, events, event],
  );

  const live = !isOver(session.status);
  const [paused, setPaused] = useState(!live || event !== undefined || range !== undefined);
  const [zoomed, setZoomed] = useState<Interval>();
  const [hovered, setHovered] = useState<Span>();
  const [tab, setTab] = useState<Tab>("Details");
  const [helping, setHelping] = useState(false);
  const view = zoomed ?? scale.whole;

  function show(next: Interval): void {
    setZoomed(next === scale.whole ? undefined : next);
    if (next !== scale.whole) setPaused(true);
  }

  const select = useCallback((id: number | undefined) => change({ event: id }), [change]);
  const reveal = useEffectEvent(() => {
    if (!selected) return;
    setPaused(true);
    if (selected.end < view.start || selected.start > view.end) show(centreOn(scale, view, selected.start));
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: Only a new selection moves the view, never new events.
  useEffect(() => reveal(), [selected?.head.id]);

  const go = (row: Row | undefined) => row && select(row.head.id);
  const inView = ({ end }: Row) => end >= view.start;
  const after = (row: Row) => (selected ? row.index > selected.index : inView(row));
  const before = (row: Row) => !selected || row.index < selected.index;
  const anchor = selected ? clamp(shareOf(scale, view, selected.start), 0, 1) : 0.5;
  const lastTime = Math.floor(scale.whole.end);

  const commands: Commands = {
    next: () => go(shown.find(after)),
    previous: () => go(shown.findLast(before)),
    nextError: () => go(shown.find((row) => row.wrong && after(row))),
    previousError: () => go(shown.findLast((row) => row.wrong && before(row))),
    first: () => go(shown[0]),
    last: () => go(shown.at(-1)),
    follow() {
      setPaused(!paused);
      if (!paused) return;
      setZoomed(undefined);
      change({ range: undefined });
    },
    zoomIn: () => show(moveView(scale, view, { factor: 0.6, anchor })),
    zoomOut: () => show(moveView(scale, view, { factor: 1 / 0.6, anchor })),
    earlier: () => show(moveView(scale, view, { shift: -0.2 })),
    later: () => show(moveView(scale, view, { shift: 0.2 })),
    zoomToRange() {
      const target = range ?? selected;
      if (target) show(moveView(scale, target, { factor: 1.2 }));
    },
    fit: () => show(scale.whole),
    rangeStart: () => selected && change({ range: rangeBetween(selected.start, range?.end ?? lastTime) }),
    rangeEnd: () =>
      selected && change({ range: rangeBetween(range?.start ?? scale.whole.start, selected.end) }),
    errors: () => change({ errors: !errors }),
    clear: () => change(noFilters),
    nextTab: () => setTab(tabAfter(tab)),
    dismiss: () => change(selected ? { event: undefined } : { range: undefined }),
    help: () => setHelping(true),
  };
  useShortcuts(commands);

  return (
    <>
      <Chart
        model={model}
        view={view}
        range={range}
        selected={selected}
        hovered={hovered}
        onView={show}
        onRange={(next) => change({ range: next })}
        onSelect={select}
        onHover={setHovered}
      />
      <Toolbar
        model={model}
        place={place}
        shown={shown.length}
        following={live ? !paused : undefined}
        commands={commands}
        onChange={change}
      />
      {/* The lanes give way before the rows do: 25 of them fit a window of 900 pixels. */}
      <div className="flex min-h-[min(526px,59dvh)] flex-1 basis-0">
        <RowList
          session={session}
          model={model}
          rows={shown}
          filters={filters}
          selected={selected}
          hoveredId={hovered?.head.id}
          following={!paused}
          onScrollAway={() => setPaused(true)}
          onSelect={select}
          onHover={setHovered}
        />
        {selected && (
          <Panel
            session={session}
            findings={findings}
            model={model}
            row={selected}
            tab={tab}
            onTab={setTab}
            onSelect={select}
          />
        )}
      </div>
      <KeyHelp open={helping} onOpenChange={setHelping} />
    </>
  );
}

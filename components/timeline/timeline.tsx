"use client";

import { type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { centreOn, type Interval, moveView, shareOf } from "@/components/time-scale/scale";
import { clamp } from "@/components/time-scale/search";
import type { Finding } from "@/domain/findings/finding";
import { isImported, isOver, type Session } from "@/domain/sessions/session";
import { Chart } from "./chart/chart";
import { KeyHelp } from "./key-help";
import { type Commands, useShortcuts } from "./keys";
import { noFilters, rangeBetween, withSelection } from "./model/filters";
import type { Model } from "./model/model";
import type { Row, Span } from "./model/rows";
import { Panel, type Tab, tabAfter } from "./panel/panel";
import { useTimelineParams } from "./params";
import { RowList } from "./row-list";
import { Toolbar } from "./toolbar";
import { useModel } from "./use-model";

interface TimelineProps {
  session: Session;
  findings: Finding[];
}

export function Timeline(props: TimelineProps) {
  const { model, failed } = useModel(props.session.id, props.findings);
  if (model) return <Loaded {...props} model={model} />;
  if (model === null) return <Notice>No events are recorded for this session yet.</Notice>;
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
function Loaded({ session, findings, model }: TimelineProps & { model: Model }) {
  const { scale } = model;
  const { event, zoom, filters, change } = useTimelineParams();
  const { range, errors, changed, quiet } = filters;
  const matching = model.rowsMatching(filters);
  const selected = useMemo(() => (event === null ? undefined : model.rowOfEvent(event)), [model, event]);
  const shown = withSelection(matching, selected, filters);

  const live = !isOver(session.status) && !isImported(session.worktree);
  const [paused, setPaused] = useState(!live || event !== null || range !== null || zoom !== null);
  const [hovered, setHovered] = useState<Span>();
  const [tab, setTab] = useState<Tab>("Details");
  const [helping, setHelping] = useState(false);
  // A link may ask for a time outside the session.
  const view = useMemo(() => (zoom ? moveView(scale, zoom, {}) : scale.whole), [scale, zoom]);

  function show(next: Interval): void {
    change({ zoom: next === scale.whole ? null : next });
    if (next !== scale.whole) setPaused(true);
  }

  const select = useCallback((id: number | undefined) => change({ event: id ?? null }), [change]);
  const linked = useRef(selected?.head.id);
  const reveal = useEffectEvent(() => {
    // A link's zoom stands, even if its row is out of view.
    if (!selected || selected.head.id === linked.current) return;
    linked.current = undefined;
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
      if (paused) change({ zoom: null, range: null });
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
    changed: () => change({ changed: !changed }),
    quiet: () => change({ quiet: !quiet }),
    clear: () => change(noFilters),
    nextTab: () => setTab(tabAfter(tab)),
    dismiss: () => change(selected ? { event: null } : { range: null }),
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
        filters={filters}
        shown={matching.length}
        following={live ? !paused : undefined}
        commands={commands}
        onChange={change}
      />
      <div className="relative flex min-h-[35dvh] flex-1 basis-0">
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

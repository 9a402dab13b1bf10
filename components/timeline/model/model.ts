import { busyTime, foldedScale, IDLE_MS, NARROWEST_MS, type Scale } from "@/components/time-scale/scale";
import { clamp } from "@/components/time-scale/search";
import { groupBy } from "@/domain/collections";
import { type Fingerprint, MOVABLE_KINDS, type Outline } from "@/domain/events/timeline";
import type { Finding } from "@/domain/findings/finding";
import { differences, type Evidence, evidenceOf, type Flag, haveSameFlags } from "./evidence";
import { MAIN_THREAD } from "./filters";
import { stackLanes } from "./lanes";
import { addEvent, emptyLayout, type Layout, rowsOfCall } from "./layout";
import { inOrder } from "./outlines";
import { Reduction } from "./reduction";
import { countBefore, eventsOf, type Row, rowOf } from "./rows";
import { laneSpans } from "./tracks";

/** Enough for a turn's transcript, which is read after its events were recorded. */
const UNDO_DEPTH = 5000;
/** The share of the busy time that one fold is given, and that all together are. */
const FOLD_SHARE = 0.05;
const FOLDS_SHARE = 0.25;
/** Keeps the first and last marks clear of the edges. */
const MARGIN_SHARE = 0.012;

/** Takes a session's events as they arrive, in any order, and lays out again only what they change. */
export function createModelBuilder(sessionId: string, undoDepth = UNDO_DEPTH) {
  const byId = new Map<number, Outline>();
  const movable = new Set<number>();
  let evidence = evidenceOf([], sessionId, byId);
  let model: Model | undefined;
  const events = new Reduction<Outline, Layout>({
    undoDepth,
    compare: inOrder,
    start: () => emptyLayout(undoDepth),
    step: (layout, event, edits) => addEvent(layout, event, evidence, edits),
  });

  return {
    fingerprint: (): Fingerprint => ({ firstId: events.items[0]?.id ?? null, movable: movable.size }),

    /** An event that comes again was enriched, and replaces what was known of it. */
    add(news: readonly Outline[]): void {
      for (const event of news.toSorted(inOrder)) {
        const known = byId.get(event.id);
        if (known) events.delete(known);
        events.add(event);
        byId.set(event.id, event);
        if (MOVABLE_KINDS.includes(event.kind)) movable.add(event.id);
        model = undefined;
      }
    },

    /** The same object for as long as nothing changes. Its lists are shared with the next one. */
    build(findings: Finding[]): Model | null {
      const [first] = events.items;
      if (!first) return null;
      const before = evidence;
      evidence = evidenceOf(findings, sessionId, byId);
      for (const event of differences(before, evidence).flatMap((id) => byId.get(id) ?? [])) {
        events.touch(event);
        model = undefined;
      }
      if (!haveSameFlags(before, evidence)) model = undefined;
      model ??= modelOf(events.reduce(), evidence, byId, first.at);
      return model;
    },
  };
}

export type ModelBuilder = ReturnType<typeof createModelBuilder>;

/** All that follows from a session's events and findings, whatever is selected or in view. */
export type Model = ReturnType<typeof modelOf>;

function modelOf(layout: Layout, evidence: Evidence, byId: ReadonlyMap<number, Outline>, firstAt: number) {
  const rows: readonly Row[] = layout.rows.items;
  const agents = agentNames(layout);
  const threads = [...layout.agents].map(([id, { thread }]) => [id, agents.get(id) ?? id, thread] as const);
  const lanes = [
    ["findings", "Findings", flagLane(evidence)],
    ["turns", "Turns", layout.turns],
    ["loop", "Iterations", layout.iterations],
    [MAIN_THREAD, "Main thread", layout.main],
    ["hooks", "Hooks", layout.hooks],
    ...threads,
  ] as const;

  return {
    rows,
    wrongRows: layout.wrongRows.items as readonly Row[],
    changedRows: layout.changedRows.items as readonly Row[],
    quietRuns: layout.quietRuns,
    loopRows: layout.loopRows,
    kinds: layout.kinds,
    tools: layout.tools,
    agents,
    flags: evidence.flags,
    captures: evidence.captures,
    lanes: stackLanes(lanes.map(([key, name, spans]) => ({ key, name, tracks: spans.reduce().tracks }))),
    scale: scaleOf(layout),
    /** From its first event to its last. */
    life: { start: firstAt, end: layout.latest },
    lastTurnStart: layout.turns.items.at(-1)?.start ?? 0,
    rowsMatching: layout.rowsMatching,
    rowsOfCall: (event: Outline) => rowsOfCall(layout, event),

    rowOfEvent(id: number): Row | undefined {
      const event = byId.get(id);
      if (!event) return undefined;
      const row = rows[countBefore(rows, event)];
      if (row?.head === event) return row;
      const holders = event.setsUp
        ? layout.setUps.flatMap((index) => rows[index] ?? [])
        : rowsOfCall(layout, event);
      // A link may also select a reply that has no row.
      return holders.find((holder) => eventsOf(holder).includes(event)) ?? rowOf(event, 0, false);
    },
  };
}

/** Made anew each time, since flags are few and come and go anywhere in a session. */
function flagLane({ flags }: Evidence) {
  const lane = laneSpans<Flag>({ markOf: ({ tone }) => ({ shape: "flag", tone }) }, 0);
  for (const flag of flags.values()) lane.add(flag);
  return lane;
}

/** Namesakes are numbered. */
function agentNames({ agents }: Layout): Map<string, string> {
  const names = new Map(Array.from(agents, ([id, { name }]) => [id, name]));
  for (const [name, namesakes] of groupBy([...names], ([, name]) => name)) {
    if (namesakes.length > 1)
      for (const [index, [id]] of namesakes.entries()) names.set(id, `${name} ${index + 1}`);
  }
  return names;
}

function scaleOf({ earliest, latest, folds }: Layout): Scale {
  const busy = busyTime({ start: earliest, end: latest }, folds);
  const foldWidth = clamp(busy * Math.min(FOLD_SHARE, FOLDS_SHARE / folds.length), NARROWEST_MS, IDLE_MS);
  const margin = Math.max((busy + folds.length * foldWidth) * MARGIN_SHARE, NARROWEST_MS);
  return foldedScale({ start: earliest - margin, end: latest + margin }, folds, foldWidth);
}

import { type Fold, foldAfter, IDLE_MS } from "@/components/time-scale/scale";
import { toneOf } from "@/components/timeline/event-look";
import type { Outline } from "@/domain/events/timeline";
import { shortId } from "@/domain/text/format";
import { addTrigger, emptyTriggers, findTrigger, isChange } from "./answers";
import { beginBand, extendBands, type Iteration } from "./bands";
import { type Evidence, holds } from "./evidence";
import { kindOf, rowFilter } from "./filters";
import type { Edits } from "./reduction";
import {
  isEmptyReply,
  isQuietRun,
  isStopOutcome,
  isToolCall,
  type Row,
  rowOf,
  type Span,
  withResult,
} from "./rows";
import { SortedList } from "./sorted-list";
import { type LaneSpans, type LaneStyle, laneSpans } from "./tracks";

const threadStyle: LaneStyle<Row> = {
  markOf: (row) =>
    isToolCall(row.head)
      ? { shape: "bar", tone: row.wrong ? "danger" : "accent" }
      : { shape: row.wrong || isStopOutcome(row.head) ? "diamond" : "tick", tone: toneOf(row) },
};

const hookStyle: LaneStyle<Row> = {
  markOf: (row) => ({ shape: "bar", tone: toneOf(row) }),
  // The hooks of one event end this close together even when the client gave them no duration.
  clearanceMs: 25,
};

const byIndex = (a: Row, b: Row) => a.index - b.index;

/** All that is gathered from a session's events, one at a time and in order. */
export function emptyLayout(undoDepth: number) {
  const lane = <Item extends Span>(style: LaneStyle<Item>) => laneSpans(style, undoDepth);
  const rows = new SortedList(byIndex);
  return {
    rows,
    rowsMatching: rowFilter(rows),
    wrongRows: new SortedList(byIndex),
    changedRows: new SortedList(byIndex),
    quietRuns: 0,
    triggers: emptyTriggers(),
    /** For each tool call, the indexes of its row and of its hooks' rows. */
    calls: new Map<string, number[]>(),
    /** The indexes of the rows that hold our own set-up. */
    setUps: [] as number[],
    /** The starts and ends of the session's own loops. */
    loopRows: [] as Row[],
    kinds: [] as string[],
    tools: [] as string[],

    earliest: Number.POSITIVE_INFINITY,
    latest: Number.POSITIVE_INFINITY,
    folds: [] as Fold[],

    turns: lane({ markOf: () => ({ shape: "band", tone: "neutral" }) }),
    iterations: lane<Iteration>({
      markOf: ({ foreign }) => ({ shape: "band", tone: foreign ? "danger" : "loop" }),
    }),
    main: lane(threadStyle),
    hooks: lane(hookStyle),
    /** In order of appearance, each named by its task. */
    agents: new Map<string, { name: string; thread: LaneSpans<Row> }>(),
    newThread: () => lane(threadStyle),
  };
}

export type Layout = ReturnType<typeof emptyLayout>;

export const rowsOfCall = ({ calls, rows }: Layout, { toolUseId }: Outline): Row[] =>
  (toolUseId === null ? [] : (calls.get(toolUseId) ?? [])).flatMap((index) => rows.items[index] ?? []);

function unansweredCall(layout: Layout, event: Outline): Row | undefined {
  const call = rowsOfCall(layout, event).findLast(({ head }) => isToolCall(head));
  return call?.result ? undefined : call;
}

/** A tool call is one row, as is a set-up, and an empty reply has none, unless it is evidence. */
export function addEvent(layout: Layout, event: Outline, { flags, captures }: Evidence, edits: Edits): void {
  const { at, kind, agentId } = event;
  const { rows, triggers, quietRuns } = layout;
  addTime(layout, at, edits);
  if (kind === "model.reply") edits.set(triggers.repliedAt, agentId, at);
  if (isEmptyReply(event) && !flags.has(event.id)) return;

  const call = unansweredCall(layout, event);
  if (call && isToolCall(event)) {
    replaceRow(layout, call, withResult(call, event), edits);
    return;
  }
  const setUp = event.setsUp ? rows.items[layout.setUps.at(-1) ?? -1] : undefined;
  if (setUp && at - setUp.head.at < IDLE_MS) {
    replaceRow(layout, setUp, { ...setUp, steps: [...setUp.steps, event] }, edits);
    return;
  }
  const trigger = event.hookEvent && findTrigger(triggers, rows.items, event, edits);
  if (trigger) replaceRow(layout, trigger, { ...trigger, answers: [...trigger.answers, event] }, edits);
  if (isQuietRun(event)) edits.assign(layout, "quietRuns", quietRuns + 1);

  const captured = captures.some((capture) => holds(capture, event));
  const row = rowOf(event, rows.items.length, captured, quietRuns);
  const answers = addTrigger(triggers, row, edits);
  addRow(layout, answers ? { ...row, answers } : row, edits);
}

function addTime(layout: Layout, at: number, edits: Edits): void {
  const { folds, latest } = layout;
  if (at - latest > IDLE_MS) edits.push(folds, foldAfter(folds.at(-1), { start: latest, end: at }));
  if (at < layout.earliest) edits.assign(layout, "earliest", at);
  edits.assign(layout, "latest", at);
}

function addRow(layout: Layout, row: Row, edits: Edits): void {
  const { head } = row;
  const { calls, kinds, tools } = layout;
  if (row.start < layout.earliest) edits.assign(layout, "earliest", row.start);
  if (head.toolUseId !== null)
    edits.set(calls, head.toolUseId, [...(calls.get(head.toolUseId) ?? []), row.index]);
  if (head.setsUp) edits.push(layout.setUps, row.index);
  if (head.kind === "loop.start" || head.kind === "loop.end") edits.push(layout.loopRows, row);
  if (!kinds.includes(kindOf(row))) edits.push(kinds, kindOf(row));
  if (head.tool && !tools.includes(head.tool)) edits.push(tools, head.tool);
  addAgent(layout, head, edits);

  for (const list of listsOf(layout, row)) edits.add(list, row);
  extendBands(layout, row, edits);
  beginBand(layout, row, edits);
}

/** A row that has changed is a new object, which is how React can tell. */
function replaceRow(layout: Layout, before: Row, after: Row, edits: Edits): void {
  for (const list of listsOf(layout, before)) edits.delete(list, before);
  for (const list of listsOf(layout, after)) edits.add(list, after);
  extendBands(layout, after, edits);
}

function listsOf({ rows, wrongRows, changedRows, main, hooks, agents }: Layout, row: Row): SortedList<Row>[] {
  const { head } = row;
  const agent = head.agentId === null ? undefined : agents.get(head.agentId);
  const lane = head.kind === "hook.run" ? hooks : (agent?.thread ?? main);
  const lists = [rows, lane];
  if (row.wrong) lists.push(wrongRows);
  if (isChange(row)) lists.push(changedRows);
  return lists;
}

function addAgent({ agents, newThread }: Layout, { agentId, kind, label }: Outline, edits: Edits): void {
  if (agentId === null) return;
  const known = agents.get(agentId);
  const name = (kind === "SubagentStart" && label) || (known?.name ?? shortId(agentId));
  if (name !== known?.name) edits.set(agents, agentId, { name, thread: known?.thread ?? newThread() });
}

import { firstWhere } from "@/components/time-scale/search";
import type { Outline } from "@/domain/events/timeline";
import { LATE_MS } from "./answers";
import type { Model } from "./model";
import { eventsOf, isStopOutcome, type Row } from "./rows";

const isStop = ({ kind }: Outline) => kind === "Stop" || kind === "SubagentStop";

/** The event nearest to a row's start, among those before its end and just after. */
function nearest(rows: readonly Row[], row: Row, wanted: (event: Outline) => boolean): Row | undefined {
  const distance = ({ head }: Row) => Math.abs(head.at - row.start);
  let best: Row | undefined;
  for (let index = firstWhere(rows, ({ head }) => head.at > row.end + LATE_MS) - 1; ; index--) {
    const other = rows[index];
    if (!other || (best && row.start - other.head.at > distance(best))) return best;
    if (wanted(other.head) && (!best || distance(other) <= distance(best))) best = other;
  }
}

/** The event whose payload a hook was given. */
export function triggerOf({ rows, rowsOfCall }: Model, hook: Row, kind: string): Outline | undefined {
  if (hook.head.toolUseId !== null)
    return rowsOfCall(hook.head)
      .flatMap(eventsOf)
      .find((event) => event.kind === kind);
  return nearest(rows, hook, (event) => event.kind === kind)?.head;
}

/** A Stop, with the hooks that it ran and the blocks that they made. */
function ofStop(rows: readonly Row[], row: Row): Row[] {
  const sameThread = ({ agentId }: Outline) => agentId === row.head.agentId;
  const stop = isStop(row.head) ? row : nearest(rows, row, (event) => isStop(event) && sameThread(event));
  if (!stop) return [];
  const answers = [];
  for (const next of rows.slice(stop.index + 1, stop.index + 100).filter(({ head }) => sameThread(head))) {
    if (isStop(next.head) || ["UserPromptSubmit", "PreToolUse", "model.reply"].includes(next.head.kind))
      break;
    if (next.head.toolUseId === null && (next.head.kind === "hook.run" || isStopOutcome(next.head)))
      answers.push(next);
  }
  return [stop, ...answers];
}

/** The rows that belong with this one. `hookEvent` is the event that it ran for, if it is a hook. */
export function relatedRows({ rows, rowsOfCall }: Model, row: Row, hookEvent?: string): Row[] {
  const others = (group: Row[]) => group.filter((other) => other !== row);
  if (row.head.toolUseId !== null) return others(rowsOfCall(row.head));
  if (isStop(row.head) || isStopOutcome(row.head) || hookEvent?.endsWith("Stop"))
    return others(ofStop(rows, row));
  const trigger = hookEvent && nearest(rows, row, ({ kind }) => kind === hookEvent);
  return trigger ? [trigger] : [];
}

import type { Outline } from "@/domain/events/timeline";
import { eventsOf, isStopOutcome, type Row } from "./rows";

/** The recorder's hook runs beside the others, so it may note their event after they have answered. */
const LATE_MS = 2000;

const isStop = ({ kind }: Outline) => kind === "Stop" || kind === "SubagentStop";

/** The event nearest to a row's start, among those before its end and just after. */
function nearest(rows: Row[], row: Row, wanted: (event: Outline) => boolean): Row | undefined {
  const candidates = rows.filter(({ head }) => head.at <= row.end + LATE_MS && wanted(head)).slice(-50);
  return candidates.sort((a, b) => Math.abs(a.head.at - row.start) - Math.abs(b.head.at - row.start))[0];
}

const ofCall = (rows: Row[], { head }: Row) =>
  head.toolUseId === null ? [] : rows.filter((other) => other.head.toolUseId === head.toolUseId);

/** The event whose payload a hook was given. */
export function triggerOf(rows: Row[], hook: Row, kind: string): Outline | undefined {
  if (hook.head.toolUseId !== null)
    return ofCall(rows, hook)
      .flatMap(eventsOf)
      .find((event) => event.kind === kind);
  return nearest(rows, hook, (event) => event.kind === kind)?.head;
}

/** A Stop, with the hooks that it ran and the blocks that they made. */
function ofStop(rows: Row[], row: Row): Row[] {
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
export function relatedRows(rows: Row[], row: Row, hookEvent?: string): Row[] {
  const others = (group: Row[]) => group.filter((other) => other !== row);
  if (row.head.toolUseId !== null) return others(ofCall(rows, row));
  if (isStop(row.head) || isStopOutcome(row.head) || hookEvent?.endsWith("Stop"))
    return others(ofStop(rows, row));
  const trigger = hookEvent && nearest(rows, row, ({ kind }) => kind === hookEvent);
  return trigger ? [trigger] : [];
}

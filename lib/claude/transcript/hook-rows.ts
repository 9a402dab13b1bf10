import { isOwnHook } from "@/lib/claude/settings";
import type { DataOf } from "@/lib/events/kinds";
import { parseJson } from "@/lib/text/json";
import type { Memory, Sighting } from "./memory";
import type { Attachment, Row } from "./row";

type Run = DataOf<"hook.run">;

const FEEDBACK = /^(?:Subagent)?Stop hook feedback:\r?\n/;

/** After exit 2 the client writes `[command]: reason`. After a JSON block, the reason alone. */
function splitReason(text: string): { command?: string; reason: string } {
  const end = text.startsWith("[") ? text.indexOf("]: ") : -1;
  return end < 0
    ? { reason: text.trim() }
    : { command: text.slice(1, end), reason: text.slice(end + 3).trim() };
}

/** A user row that hands a Stop hook's reason to the model. */
export function readFeedback(row: Row, text: string, memory: Memory): Sighting | undefined {
  if (!FEEDBACK.test(text)) return undefined;
  memory.lastBlock = `block:${row.uuid ?? row.timestamp}`;
  const data = { ...splitReason(text.replace(FEEDBACK, "")), cwd: row.cwd };
  return { kind: "stop.block", key: memory.lastBlock, since: memory.repliedAt, data };
}

/** A tool result that is a hook's refusal. */
export function readDenial(text: string, toolUseId: string): Sighting | undefined {
  const [prefix] = /^PreToolUse:\S+ hook error: /.exec(text) ?? [];
  if (!prefix) return undefined;
  const { command, reason } = splitReason(text.slice(prefix.length));
  const answer = command === undefined ? { stdout: reason } : { command, exitCode: 2, stderr: reason };
  return run(toolUseId, { event: "PreToolUse", outcome: "blocked", ...answer });
}

export function readAttachment(attachment: Attachment, memory: Memory): Sighting[] {
  const {
    type,
    hookEvent: event,
    toolUseID,
    blockingError,
    stdout,
    stderr,
    exitCode,
    durationMs,
  } = attachment;
  const command = attachment.command ?? blockingError?.command;
  const outcome = outcomeOf(attachment);
  if (!event || !outcome) return [];
  const isOwn = isOwnHook(command ?? "");

  const sightings = isOwn
    ? []
    : [run(toolUseID, { command, event, outcome, exitCode, durationMs, stdout, stderr })];
  if (type === "hook_blocking_error" && event.endsWith("Stop") && memory.lastBlock) {
    const reason = blockingError?.blockingError?.trim() ?? "";
    sightings.push({ kind: "stop.block", key: memory.lastBlock, data: { reason, command } });
  }
  const fault = !isOwn && stdout?.trimStart().startsWith("{") ? parseJson(stdout).fault : undefined;
  if (fault) {
    const data = {
      what: "hook output",
      text: stdout,
      place: `${event}: ${command ?? "an async hook"}`,
      ...fault,
    };
    sightings.push({ kind: "json.rejected", data });
  }
  return sightings;
}

/** Every hook of a Stop, the silent ones too. */
export function readSummary({ toolUseID, hookInfos = [], hookErrors = [] }: Row, event: string): Sighting[] {
  return hookInfos.flatMap(({ command, durationMs }) => {
    if (command === undefined || isOwnHook(command)) return [];
    const refusal = hookErrors.map(splitReason).find((error) => error.command === command);
    const answer = refusal && ({ outcome: "blocked", exitCode: 2, stderr: refusal.reason } as const);
    return run(toolUseID, { command, event, durationMs, ...answer });
  });
}

function outcomeOf({ type, timedOut, exitCode }: Attachment): Run["outcome"] {
  switch (type) {
    case "hook_success":
      return "success";
    case "hook_blocking_error":
      return "blocked";
    case "hook_non_blocking_error":
    case "hook_error_during_execution":
      return "error";
    case "hook_cancelled":
      return timedOut ? "timeout" : "cancelled";
    case "async_hook_response":
      return exitCode ? "error" : "success";
  }
}

/** The hooks of one event share its `firing` id, which for a tool's events is the tool call's. */
function run(firing: string | undefined, data: Run): Sighting {
  return {
    kind: "hook.run",
    key: firing && data.command ? `run:${firing}:${data.event}:${data.command}` : undefined,
    data: /ToolUse|Permission/.test(data.event) ? { ...data, toolUseId: firing } : data,
  };
}

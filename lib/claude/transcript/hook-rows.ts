import type { Dropped, HookRun } from "@/domain/hooks/run";
import { oneLine } from "@/domain/text/format";
import { decisionIn, readAnswer } from "@/lib/claude/dispatch/answer";
import { isOwnHook } from "@/lib/claude/settings/own-entries";
import { clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";
import { observeRun, runsOfSummary } from "./hook-firing";
import type { Memory, RowObservation } from "./memory";
import type { Attachment, Row } from "./row";

const FEEDBACK = /^(?:Subagent)?Stop hook feedback:\r?\n/;

/** After exit 2 the client writes `[command]: reason`. After a JSON block, the reason alone. */
function splitReason(text: string): { command?: string; reason: string } {
  const end = text.startsWith("[") ? text.indexOf("]: ") : -1;
  return end < 0
    ? { reason: text.trim() }
    : { command: text.slice(1, end), reason: text.slice(end + 3).trim() };
}

function refusalOf(text: string): Partial<HookRun> {
  const { command, reason } = splitReason(text);
  const answer = command === undefined ? { stdout: reason } : { command, exitCode: 2, stderr: reason };
  return { outcome: "blocked", ...answer };
}

/** A user row that hands a Stop hook's reason to the model. */
export function readFeedback(row: Row, text: string, memory: Memory): RowObservation | undefined {
  if (!FEEDBACK.test(text)) return undefined;
  memory.lastBlock = `block:${row.uuid ?? row.timestamp}`;
  const data = { ...splitReason(text.replace(FEEDBACK, "")), cwd: row.cwd };
  return { kind: "stop.block", key: memory.lastBlock, since: memory.repliedAt, data };
}

/** A tool result that is a hook's refusal. */
export function readDenial(text: string, toolUseId: string, memory: Memory): RowObservation | undefined {
  const [prefix, tool] = /^PreToolUse:(\S+) hook error: /.exec(text) ?? [];
  if (!prefix) return undefined;
  return observeRun(
    toolUseId,
    { event: "PreToolUse", tool, ...refusalOf(text.slice(prefix.length)) },
    memory,
  );
}

export function readAttachment(row: Row, attachment: Attachment, memory: Memory): RowObservation[] {
  const { type, toolUseID, blockingError } = attachment;
  const run = runOf(attachment);
  if (!run) return [];
  const { command, event, dropped } = run;

  const observations: RowObservation[] = [];
  if (!isOwnHook(command ?? "")) {
    const observation = observeRun(toolUseID, run, memory);
    observations.push(
      mayBeTimeout(run, row) ? awaitVerdict(observation, row, toolUseID, event, memory) : observation,
    );
    if (dropped) observations.push(rejection(run, dropped));
  }
  if (type === "hook_blocking_error" && event.endsWith("Stop") && memory.lastBlock) {
    const reason = blockingError?.blockingError?.trim() ?? "";
    observations.push({ kind: "stop.block", key: memory.lastBlock, data: { reason, command } });
  }
  return observations;
}

/** Every hook of a Stop, the silent ones too. */
export function readSummary(row: Row, event: string, memory: Memory): RowObservation[] {
  const { toolUseID, hookInfos = [], hookErrors = [] } = row;
  const refusals = hookErrors.map(refusalOf);
  const runs = hookInfos.flatMap(({ command, durationMs }) =>
    command === undefined || isOwnHook(command)
      ? []
      : { command, event, durationMs, ...refusals.find((refusal) => refusal.command === command) },
  );
  return runsOfSummary(toolUseID, runs, memory);
}

function runOf(attachment: Attachment): HookRun | undefined {
  const { type, hookEvent: event, hookName, blockingError, timedOut, timeoutMs } = attachment;
  const { command = blockingError?.command, exitCode, durationMs, stdout, stderr } = attachment;
  if (!event) return undefined;
  const tool = /ToolUse|Permission/.test(event) ? hookName?.split(":")[1] : undefined;
  const run = { command, event, tool, exitCode, durationMs, stdout, stderr };

  switch (type) {
    case "hook_success": {
      const { treatment, dropped } = readAnswer(run);
      return { ...run, dropped, outcome: treatment === "blocked" ? "blocked" : "success" };
    }
    case "hook_blocking_error": {
      const refusal = refusalOf(blockingError?.blockingError ?? "");
      return { ...run, ...(refusal.command === command && refusal), outcome: "blocked" };
    }
    case "hook_non_blocking_error":
    case "hook_error_during_execution": {
      const via = command === undefined && exitCode === 0 ? "http" : undefined;
      return { ...run, via, dropped: complaintOf(run), outcome: "error" };
    }
    case "hook_cancelled":
      return { ...run, timeoutMs, outcome: timedOut ? "timeout" : "cancelled" };
    case "async_hook_response":
      // Exit 2 is how such a hook wakes the session on purpose.
      return { ...run, via: "async", outcome: exitCode === 2 ? "blocked" : exitCode ? "error" : "success" };
  }
}

const COMPLAINT =
  /^(?:JSON validation failed: )?(?:Hook JSON output validation failed|Hook output looks like a JSON object|Failed to run: Hook returned incorrect event name)\W*/;

/** The client reports output that it rejects as an error, and some versions make up an exit code for it. */
function complaintOf({ event, stdout = "", stderr = "" }: HookRun): Dropped | undefined {
  const { dropped } = readAnswer({ event, stdout });
  if (!COMPLAINT.test(stderr)) return stderr.startsWith("Failed with non-blocking") ? undefined : dropped;
  const [words = ""] = stderr.replace(COMPLAINT, "").split(/\n|\. (?:Emit|Full stdout)/);
  const reason = `JSON that the client rejects (${oneLine(words, 120)})`;
  return dropped ?? { cause: "misshapen", reason, decision: decisionIn(stdout) };
}

function rejection({ event, command, stdout, stderr }: HookRun, dropped: Dropped): RowObservation {
  const { reason, line, column, field } = dropped;
  const place = `${event}: ${command ?? "an unnamed hook"}`;
  const data = { what: "hook output", text: stdout || stderr, place, reason, line, column, field };
  return { kind: "json.rejected", data };
}

const mayBeTimeout = ({ outcome, command }: HookRun, { version }: Row) =>
  outcome === "cancelled" &&
  (command === undefined || !clientHas(version ?? NEWEST_CLIENT, "marked-timeouts"));

/** Such a row looks the same after a timeout and after an interrupt. What follows it tells them apart. */
function awaitVerdict(
  run: RowObservation,
  row: Row,
  firing: string | undefined,
  event: string,
  memory: Memory,
) {
  const key = run.key ?? `run:${row.uuid ?? row.timestamp}`;
  memory.cancelled = [...(memory.cancelled ?? []), { key, firing, event }];
  return { ...run, key };
}

/** The model has replied, so nobody interrupted the hooks that were cancelled since it last did. */
export function readTimeouts(memory: Memory): RowObservation[] {
  const { cancelled = [] } = memory;
  memory.cancelled = undefined;
  return cancelled.map(({ key, event }) => ({ kind: "hook.run", key, data: { event, outcome: "timeout" } }));
}

/** The user broke off the turn or, given its id, one tool call was aborted. A session's start is in no turn. */
export function noteAbort(memory: Memory, toolUseId?: string): void {
  memory.cancelled = memory.cancelled?.filter(({ event, firing }) =>
    toolUseId === undefined ? event === "SessionStart" : firing !== toolUseId,
  );
}

import type { Dropped, HookRun } from "@/domain/hooks/run";
import { canSpell } from "@/domain/hooks/spelling";
import { oneLine } from "@/domain/text/format";
import { decisionIn, readAnswer } from "@/lib/claude/dispatch/answer";
import { hasTool } from "@/lib/claude/dispatch/events";
import { measureContext, measured } from "@/lib/claude/dispatch/measure";
import { isOwnHook } from "@/lib/claude/settings/own-entries";
import { clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";
import {
  expectParts,
  type Firing,
  readContext,
  readHalt,
  readMessage,
  readPermission,
  readRefusal,
} from "./hook-answers";
import { observeRun, runsOfSummary } from "./hook-firing";
import type { Memory, Reading, RowObservation } from "./memory";
import { previewIn } from "./preview";
import { refusalOf, splitReason } from "./refusal";
import type { Attachment, Row } from "./row";

const FEEDBACK = /^(?:Subagent)?Stop hook feedback:\r?\n/;

/** A user row that hands a Stop hook's reason to the model. */
export function readFeedback(row: Row, text: string, memory: Memory): RowObservation | undefined {
  if (!FEEDBACK.test(text)) return undefined;
  memory.lastBlock = `block:${row.uuid ?? row.timestamp}`;
  const { command, reason } = splitReason(text.replace(FEEDBACK, ""));
  const data = { command, reason, cwd: row.cwd };
  return { kind: "stop.block", key: memory.lastBlock, since: memory.repliedAt, data };
}

/** Old clients give no reason for a denial in JSON. */
const DENIAL = /^(?:PreToolUse:(\S+) hook error: |Hook PreToolUse:(\S+) denied this tool$)/;

/** A tool result that is a hook's refusal. */
export function readDenial(text: string, toolUseId: string, reading: Reading): RowObservation[] | undefined {
  const [prefix, explained, bare] = DENIAL.exec(text) ?? [];
  if (!prefix) return undefined;
  const firing = { event: "PreToolUse", tool: explained ?? bare, toolUseId };
  const reason = explained && text.slice(prefix.length);
  const refusal = reason === undefined ? undefined : refusalOf(reason);
  return refusal?.command === undefined
    ? readRefusal(firing, reason, reading)
    : [observeRun(toolUseId, { ...firing, ...refusal }, reading.memory)];
}

export function readAttachment(attachment: Attachment, reading: Reading): RowObservation[] {
  const { type, hookEvent: event, hookName, toolUseID, message, decision = "" } = attachment;
  if (!event) return [];
  const named = hookName?.slice(event.length + 1) || undefined;
  const firing: Firing = hasTool(event)
    ? { event, tool: named ?? reading.memory.calls[toolUseID ?? ""]?.name, toolUseId: toolUseID }
    : { event, subject: named };
  const texts = [attachment.content ?? []].flat();

  switch (type) {
    case "hook_additional_context":
      return texts.flatMap((text) => readContext(firing, text, reading));
    case "hook_system_message":
      return texts.flatMap((text) => readMessage(firing, text, reading));
    case "hook_permission_decision":
      return readPermission(firing, decision, reading);
    case "hook_stopped_continuation":
      // On a Stop the run's own row comes after this, and then the summary.
      return event.endsWith("Stop") ? [] : readHalt(firing, message, reading);
    default:
      return readRun(firing, attachment, reading);
  }
}

function readRun(firing: Firing, attachment: Attachment, reading: Reading): RowObservation[] {
  const { row, memory } = reading;
  const { type, toolUseID, blockingError, content } = attachment;
  // A mod has blanked this block, and the client has then left out whose it was.
  if (blockingError?.command === "") return [];
  const told = runOf(firing, attachment);
  if (!told) return [];
  const run = measured(told, row.version);
  const { command, event, dropped } = run;
  // Plain output has no row but this, which shows what the model was given of it.
  if (run.contextChars && content) run.contextCut = previewIn(String(content)) !== undefined;

  const observations: RowObservation[] = [];
  if (!isOwnHook(command ?? "")) {
    const observation = observeRun(toolUseID, run, memory);
    expectParts(run, observation.key ?? undefined, reading);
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
  const runs = hookInfos.flatMap<HookRun>(({ command, durationMs }) =>
    command === undefined || isOwnHook(command) ? [] : { command, event, durationMs },
  );
  for (const { command: told, ...refusal } of hookErrors.map((text) => refusalOf(text))) {
    if (told === undefined) continue;
    // A hook that blocked is not timed, which also tells the one that is listed by its status message.
    const free = runs.filter(({ outcome }) => !outcome);
    const untimed = free.filter(({ durationMs }) => durationMs === undefined);
    const isAlone = untimed.length === 1 && hookErrors.length === 1;
    const run =
      [...untimed, ...free].find(({ command = "" }) => canSpell(command, told)) ??
      (isAlone ? untimed[0] : undefined);
    if (run) Object.assign(run, refusal);
  }
  return runsOfSummary(toolUseID, runs, memory);
}

function runOf(firing: Firing, attachment: Attachment): HookRun | undefined {
  const { type, blockingError, timedOut, timeoutMs, response } = attachment;
  const { command = blockingError?.command, exitCode, durationMs, stdout, stderr } = attachment;
  const run = { command, ...firing, exitCode, durationMs, stdout, stderr };

  switch (type) {
    case "hook_success": {
      const { treatment, dropped } = readAnswer(run);
      return { ...run, dropped, outcome: treatment === "blocked" ? "blocked" : "success" };
    }
    case "hook_blocking_error":
      return { ...run, ...refusalOf(blockingError?.blockingError ?? "", command) };
    case "hook_non_blocking_error":
    case "hook_error_during_execution": {
      const via = command === undefined && exitCode === 0 ? "http" : undefined;
      // An exit 2 where nothing can be blocked is worded like one that blocks.
      const { reason = stderr, plugin } = exitCode === 2 && stderr ? splitReason(stderr, command) : {};
      return { ...run, via, stderr: reason, plugin, dropped: complaintOf(run), outcome: "error" };
    }
    case "hook_cancelled":
      return { ...run, timeoutMs, outcome: timedOut ? "timeout" : "cancelled" };
    case "async_hook_response": {
      const context = response?.hookSpecificOutput?.additionalContext;
      const answer = {
        message: response?.systemMessage,
        ...(context && { context, ...measureContext(context) }),
      };
      // Exit 2 is how such a hook wakes the session on purpose.
      const outcome = exitCode === 2 ? "blocked" : exitCode ? "error" : "success";
      return { ...run, ...answer, via: "async", outcome };
    }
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

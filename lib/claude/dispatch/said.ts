import { WITHHELD } from "@/domain/cleanup/retention";
import { SHED_TEXT } from "@/domain/events/event";
import type { HookRun } from "@/domain/hooks/run";
import { isObject, parseJson } from "@/domain/text/json";
import type { Has } from "./client";
import { exitCounts, isAnswerField, rejectionOf } from "./shape";

/** What a hook said, before its event has decided what to make of it. */
export interface Said {
  /** A refusal, by exit 2 or in JSON. */
  block?: { reason?: string; byExit: boolean };
  halt?: { reason?: string };
  permission?: HookRun["permission"];
  permissionReason?: string;
  input?: Record<string, unknown>;
  output?: unknown;
  context?: string;
  message?: string;
  /** Output that the client takes for plain text. */
  plain?: string;
}

const objectIn = (value: unknown) => (isObject(value) ? value : undefined);
const textIn = (value: unknown) => (typeof value === "string" && value ? value : undefined);

/** The client reports such output as an error of its own, whatever the hook's exit code or complaint. */
export function isBrokenJson(stdout: string, has: Has): boolean {
  const output = stdout.trim();
  if (!has("broken-json-errors") || !/^\{.*\}$/s.test(output) || !parseJson(output).fault) return false;
  // A log of JSON lines is plain text, unless one of them looks like an answer.
  const isLogLine = (line: string) => {
    const { value, fault } = parseJson(line);
    return !line.trim() || (!fault && !Object.keys(objectIn(value) ?? {}).some(isAnswerField));
  };
  return !output.split("\n").every(isLogLine);
}

/** Where the client rejects the output, nothing is left of it but perhaps an exit 2. */
export function saidBy(run: HookRun, has: Has): Said {
  const { event, outcome, exitCode, stdout = "", stderr = "" } = run;
  const output = stdout === WITHHELD || stdout === SHED_TEXT ? "" : stdout.trim();
  const answer = objectIn(output.startsWith("{") && parseJson(output).value);
  const fault = answer && rejectionOf(answer, event, has);
  const said = answer && !fault ? readJson(answer, event, has) : {};

  if (exitCode === 2 && !said.block && exitCounts(event, answer, has)) {
    const isLost = fault?.wrongEvent;
    said.block = { reason: isLost ? undefined : textIn(stderr.trim()), byExit: true };
  }
  // Of a block in JSON, a transcript keeps only the reason.
  if (outcome === "blocked" && exitCode !== 2 && !answer)
    said.block = { reason: textIn(output), byExit: false };

  const wasJson = run.shortened?.includes("stdout") && output.startsWith("{");
  if (!answer && !wasJson && !isBrokenJson(output, has) && (exitCode === 2 || outcome !== "blocked"))
    said.plain = textIn(output);

  return {
    ...said,
    halt: said.halt ?? (run.halted ? { reason: run.stopReason } : undefined),
    permission: said.permission ?? run.permission,
    context: said.context ?? run.context,
    message: said.message ?? run.message,
  };
}

function readJson(answer: Record<string, unknown>, event: string, has: Has): Said {
  const given = objectIn(answer.hookSpecificOutput);
  const specific = given?.hookEventName === event ? given : {};
  const reason = textIn(answer.reason);
  const said: Said = {
    block: answer.decision === "block" ? { reason, byExit: false } : undefined,
    halt: answer.continue === false ? { reason: textIn(answer.stopReason) } : undefined,
    context: textIn(specific.additionalContext),
    message: textIn(answer.systemMessage),
  };
  if (event === "PreToolUse") {
    const word = specific.permissionDecision ?? (answer.decision === "approve" && "allow");
    said.permission = (["allow", "deny", "ask", "defer"] as const).find((one) => one === word);
    said.permissionReason = textIn(specific.permissionDecisionReason) ?? reason;
    said.input = objectIn(specific.updatedInput);
  } else if (event === "PermissionRequest") {
    const { behavior, message, interrupt, updatedInput } = objectIn(specific.decision) ?? {};
    said.permission = (["allow", "deny"] as const).find((one) => one === behavior);
    said.permissionReason = textIn(message);
    said.input = objectIn(updatedInput);
    said.halt = behavior === "deny" && interrupt === true ? {} : undefined;
  } else if (event === "PostToolUse") {
    said.output =
      (has("tool-output-rewrites") ? specific.updatedToolOutput : undefined) ?? specific.updatedMCPToolOutput;
  }
  if (said.permission === "deny") said.block = { reason: said.permissionReason, byExit: false };
  return said;
}

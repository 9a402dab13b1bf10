import * as z from "zod";
import { describePrune } from "@/domain/cleanup/describe-prune";
import type { Digest } from "@/domain/events/event";
import { fileOf, type Payload, payloadSchema, toolArgument } from "@/domain/events/payload";
import { DENIED_BY } from "@/domain/events/timeline";
import { type HookRun, isFaulty, verdictOf } from "@/domain/hooks/run";
import { isCustom, isOwnKind, type OwnObservation } from "@/domain/kinds/index";
import { oneLine, relativeTo, shortId } from "@/domain/text/format";

const compiledPayload = z.compile(payloadSchema);

/** What a list shows of an event. */
export function digest(kind: string, data: Record<string, unknown>): Digest {
  const { label = "", ...rest } = isOwnKind(kind)
    ? ofFact({ kind, data } as OwnObservation)
    : isCustom(kind)
      ? { label: JSON.stringify(data) }
      : ofPayload(kind, compiledPayload.parse(data));
  const {
    tool = null,
    toolUseId = null,
    file = null,
    failed = false,
    durationMs = null,
    tokens = 0,
  }: Partial<Digest> = rest;
  return { label: oneLine(label), tool, toolUseId, file, failed, durationMs, tokens };
}

function ofPayload(kind: string, payload: Payload): Partial<Digest> {
  const { prompt, error, message, last_assistant_message, source, reason, trigger, agent_type } = payload;
  const file = fileOf(payload);
  const subject = file
    ? relativeTo(payload.cwd, file)
    : toolArgument(
        payload,
        "command",
        "pattern",
        "url",
        "query",
        "skill",
        "subject",
        "description",
        "prompt",
      );
  return {
    label:
      subject ??
      prompt ??
      error ??
      message ??
      last_assistant_message ??
      source ??
      reason ??
      trigger ??
      agent_type,
    tool: payload.tool_name,
    toolUseId: payload.tool_use_id,
    file,
    failed: kind.endsWith("Failure") || kind === "PermissionDenied",
    durationMs: payload.duration_ms,
  };
}

function ofFact({ kind, data }: OwnObservation): Partial<Digest> {
  switch (kind) {
    case "session.setup":
      return { label: data.path };
    case "env.export":
      return { label: `${data.name}=${data.value}` };
    case "env.skipped":
      return { label: `${data.name}: CLAUDE_ENV_FILE is not set`, failed: true };
    case "stop.block":
      return { label: data.reason };
    case "stop.override":
      return { label: data.message };
    case "hijack.prevented":
      return {
        label: `${data.plugin}'s Stop hook ${data.hookRan ? "was kept from holding this session" : "was not run"}: the loop is session ${shortId(data.owner)}'s`,
      };
    case "hook.run":
      return ofRun(data);
    case "json.rejected":
      return { label: `${data.what}: ${data.reason}`, failed: true };
    case "task.write":
      return { label: `#${data.task.id} ${data.task.subject} (${data.task.status})` };
    case "model.reply":
      return { label: data.text, tokens: data.tokens };
    case "detector.failed":
      return { label: `hookscope's ${data.detector} detector failed: ${data.message}`, failed: true };
    case "recording.gap":
      return { label: `The spool was full, so payloads were dropped until ${data.until}`, failed: true };
    case "retention.prune":
      return { label: describePrune(data) };
    case "loop.start":
      return { label: data.prompt };
    case "loop.end":
      return { label: data.reason };
    case "settings.change":
      return { label: data.file, failed: data.faults.length > 0 };
    case "action":
      return { label: data.summary };
    default:
      return {};
  }
}

const ofRun = (run: HookRun): Partial<Digest> => ({
  label:
    (run.event === "PreToolUse" && run.outcome === "blocked" ? DENIED_BY : `${run.event}: `) +
    (run.command ?? "unnamed hook"),
  failed: isFaulty(verdictOf(run)),
  durationMs: run.durationMs,
  toolUseId: run.toolUseId,
});

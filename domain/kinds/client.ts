import * as z from "zod";
import type { Digest } from "@/domain/events/digest";
import { isNotification, labelOfNotification, NOTIFICATION } from "@/domain/events/notification";
import { fileOf, isTaskTool, type Payload, payloadSchema, toolArgument } from "@/domain/events/payload";
import { relativeTo } from "@/domain/text/format";
import { isObject } from "@/domain/text/json";
import type { Kind } from "./kind";
import { each, type Filter, fields, kept, oneWord, withheld } from "./metadata";

interface ClientKind extends Partial<Pick<Kind, "look" | "routine" | "toolContent">> {
  /** What metadata-only mode keeps besides the fields of every payload. */
  alsoKept?: Record<string, Filter>;
  /** Taken for granted where the name ends in "Failure". */
  failed?: boolean;
}

/** How the client's events differ from one that we have never met, which is recorded and shown all the same. */
export const clientKinds: Record<string, ClientKind> = {
  Setup: { alsoKept: { trigger: oneWord } },
  SessionStart: {
    look: { name: "Session start", icon: "play" },
    alsoKept: { source: oneWord, model: oneWord },
  },
  UserPromptSubmit: {
    look: { name: "Prompt", icon: "message", tone: "accent", prose: true },
    alsoKept: { prompt: (text) => (isNotification(text) ? NOTIFICATION : undefined) },
  },
  PreToolUse: { routine: true, toolContent: true },
  PermissionRequest: { look: { name: "Permission", icon: "hand", tone: "warning" }, toolContent: true },
  PermissionDenied: { failed: true, toolContent: true },
  PostToolUse: { routine: true, toolContent: true },
  PostToolUseFailure: { toolContent: true },
  PostToolBatch: { toolContent: true },
  Notification: { look: { name: "Notification", icon: "bell", prose: true } },
  SubagentStart: { look: { name: "Subagent start", icon: "agent" } },
  SubagentStop: { look: { name: "Subagent stop", icon: "agent", prose: true } },
  PreCompact: { alsoKept: { trigger: oneWord } },
  PostCompact: { alsoKept: { trigger: oneWord } },
  Stop: { look: { name: "Stop", icon: "stop", prose: true } },
  SessionEnd: { look: { name: "Session end", icon: "power" }, alsoKept: { reason: oneWord } },
};

export function clientKind(name: string): Kind {
  const { alsoKept, failed = name.endsWith("Failure"), ...rest } = clientKinds[name] ?? {};
  return {
    look: { name, icon: "dot" },
    digest: (data) => digestOf(parsePayload(data), failed),
    metadata(data) {
      const isTaskCall = isObject(data) && isTaskTool(data.tool_name);
      return fields({ ...payloadFields, ...(isTaskCall ? taskCallFields : alsoKept) })(data);
    },
    ...rest,
  };
}

const payloadFields = {
  session_id: kept,
  transcript_path: kept,
  cwd: kept,
  hook_event_name: kept,
  agent_id: kept,
  tool_use_id: kept,
  duration_ms: kept,
  stop_hook_active: kept,
  tool_name: oneWord,
  agent_type: oneWord,
  permission_mode: oneWord,
  notification_type: oneWord,
};

/** Enough of a call of a task tool to tell what it did to the list. */
export const taskInput = fields({
  subject: withheld,
  description: withheld,
  taskId: oneWord,
  status: oneWord,
  addBlocks: each(kept),
  addBlockedBy: each(kept),
});

const taskCallFields = {
  tool_input: taskInput,
  tool_response: fields({ success: kept, task: fields({ id: oneWord }) }),
};

let compiled: typeof payloadSchema | undefined;

/** Compiled at the first use, since pages load this file too and may not evaluate code. */
function parsePayload(data: unknown): Payload {
  compiled ??= z.compile(payloadSchema);
  return compiled.parse(data);
}

/** The arguments that say what a tool call is about, the most telling first. */
const subjects = ["command", "pattern", "url", "query", "skill", "subject", "description", "prompt"];

function digestOf(payload: Payload, failed: boolean): Partial<Digest> {
  const { prompt, error, message, last_assistant_message, source, reason, trigger, agent_type } = payload;
  const file = fileOf(payload);
  const subject = file ? relativeTo(payload.cwd, file) : toolArgument(payload, ...subjects);
  const said = prompt && isNotification(prompt) ? labelOfNotification(prompt) : prompt;
  const text = said ?? error ?? message ?? last_assistant_message;
  return {
    label: subject ?? text ?? source ?? reason ?? trigger ?? agent_type,
    tool: payload.tool_name,
    toolUseId: payload.tool_use_id,
    file,
    failed,
    durationMs: payload.duration_ms,
  };
}

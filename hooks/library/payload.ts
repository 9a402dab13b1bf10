import { isObject, parseJson } from "@/domain/text/json";
import type { EventFields, Payload } from "./types";

type TypeName<Value> = Value extends string ? "string" : Value extends boolean ? "boolean" : "object";

/** A check for each field that the type promises, so the two cannot drift apart. */
type Checks<Fields> = {
  [Name in keyof Fields as undefined extends Fields[Name] ? never : Name]: TypeName<Fields[Name]>;
};

// Plain tables, because loading zod would slow the start of every hook.
const common = { session_id: "string", hook_event_name: "string", cwd: "string" };
const tool = { tool_name: "string", tool_input: "object" } as const;
const task = { task_id: "string", task_subject: "string" } as const;

const checks: { [Event in keyof EventFields]: Checks<EventFields[Event]> } = {
  Setup: { trigger: "string" },
  SessionStart: { source: "string" },
  SessionEnd: { reason: "string" },
  UserPromptSubmit: { prompt: "string" },
  PreToolUse: tool,
  PermissionRequest: tool,
  PostToolUse: tool,
  PostToolUseFailure: { ...tool, error: "string" },
  Notification: { message: "string" },
  Stop: { stop_hook_active: "boolean" },
  SubagentStart: { agent_id: "string" },
  SubagentStop: { stop_hook_active: "boolean" },
  PreCompact: { trigger: "string" },
  PostCompact: { trigger: "string" },
  TaskCreated: task,
  TaskCompleted: task,
  CwdChanged: { old_cwd: "string", new_cwd: "string" },
  FileChanged: { file_path: "string" },
};

type Parsed =
  | { payload: Payload; fault?: undefined }
  | { fault: { reason: string; line?: number; column?: number }; sessionId?: unknown };

/** A payload of one of `events`, or of any event if there are none. */
export function parsePayload(text: string, events: readonly string[]): Parsed {
  const { value, fault } = parseJson(text);
  if (fault) return { fault };
  if (!isObject(value)) return { fault: { reason: "not a JSON object" } };
  const reject = (reason: string) => ({ fault: { reason }, sessionId: value.session_id });

  const event = String(value.hook_event_name);
  for (const [name, type] of Object.entries({ ...common, ...checks[event as keyof EventFields] })) {
    const fits = type === "object" ? isObject(value[name]) : typeof value[name] === type;
    if (!fits) return reject(`${name} is missing or not ${type === "object" ? "an" : "a"} ${type}`);
  }
  if (events.length > 0 && !events.includes(event)) {
    return reject(`it is for ${event}, and this hook reads ${events.join(" or ")}`);
  }
  return { payload: value as Payload };
}

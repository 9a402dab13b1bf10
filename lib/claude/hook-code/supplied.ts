import { hasTool } from "@/lib/claude/dispatch/events";

/*
 * What the client gives a hook, and what people take it to give. A name that is not listed here is never blamed,
 * so a newer client may add what it likes.
 */

/** The events that have each field. One that is not listed is on all. */
const eventsWith: Record<string, (event: string) => boolean> = {
  tool_name: (event) => hasTool(event) || event === "PreSkillShellCommand",
  tool_input: (event) => hasTool(event) || event === "PreSkillShellCommand",
  tool_response: (event) => event === "PostToolUse",
  prompt: (event) => event.startsWith("UserPrompt"),
  message: (event) => event === "Notification" || event === "Elicitation",
  last_assistant_message: (event) => event.includes("Stop"),
};

export const rootOf = (field: string) => field.replace(/\..*/, "");

export const hasField = (event: string, field: string) => eventsWith[rootOf(field)]?.(event) ?? true;

/** The events whose hooks get `CLAUDE_ENV_FILE`. */
export const ENV_FILE_EVENTS = ["Setup", "SessionStart", "CwdChanged", "FileChanged"];

/** Variables that are never set, less any `CLAUDE_`, `CLAUDE_CODE_` or `HOOK_`, and the field that each stands for. */
const variables: [name: RegExp, field: string][] = [
  [
    /^(?:TOOL_(?:INPUT_|OUTPUT_|ARG_|PARAM_)?|EDITED_|CHANGED_|MODIFIED_)?FILE(?:_?PATH|_?NAME)?S?$/,
    "tool_input.file_path",
  ],
  [/^(?:TOOL_(?:INPUT_|ARG_|PARAM_)?|BASH_)?COMMAND$/, "tool_input.command"],
  [/^TOOL(?:_NAME)?$/, "tool_name"],
  [/^TOOL_(?:USE_)?(?:OUTPUT|RESULT|RESPONSE|EXIT_CODE)\w*$/, "tool_response"],
  [/^(?:TOOL_(?:USE_|CALL_)?(?:INPUT|ARG|PARAM)\w*|INPUT|PAYLOAD|ARGUMENTS)$/, "tool_input"],
  [/^(?:USER_(?:PROMPT|INPUT|MESSAGE)|PROMPT)$/, "prompt"],
  [/^NOTIFICATION(?:_MESSAGE)?$/, "message"],
  [/^(?:RESPONSE|LAST_(?:ASSISTANT_)?MESSAGE)$/, "last_assistant_message"],
  [/^TRANSCRIPT(?:_PATH)?$/, "transcript_path"],
  [/^EVENT(?:_NAME|_TYPE)?$/, "hook_event_name"],
  [/^STOP_HOOK_ACTIVE$/, "stop_hook_active"],
  [/^(?:CWD|WORKING_DIR(?:ECTORY)?|PROJECT_(?:ROOT|PATH))$/, "cwd"],
  [/^SESSION_ID$/, "session_id"],
];

/** Which field a variable stands for, if it is one that people wrongly expect. */
export function fieldBehindVariable(name: string): string | undefined {
  if (name === "CLAUDE_CODE_SESSION_ID" || name === "BASH_COMMAND") return undefined;
  const bare = name.toUpperCase().replace(/^(?:CLAUDE_(?:CODE_)?)?(?:HOOK_)?/, "");
  return variables.find(([pattern]) => pattern.test(bare))?.[1];
}

/** Names that payloads do not have, by the field that is meant. */
const misnamed: Record<string, string[]> = {
  tool_name: ["toolName", "tool"],
  tool_input: [
    "toolInput",
    "input",
    "tool_args",
    "toolArgs",
    "tool_params",
    "parameters",
    "params",
    "arguments",
  ],
  "tool_input.command": ["command"],
  "tool_input.file_path": ["file_path", "filePath"],
  tool_response: ["toolResponse", "tool_output", "toolOutput", "tool_result", "toolResult"],
  prompt: ["user_prompt", "userPrompt", "user_message", "userMessage", "user_input", "message"],
  session_id: ["sessionId"],
  transcript_path: ["transcriptPath"],
  stop_hook_active: ["stopHookActive"],
};

/** Which field was meant by one that this event's payload does not have. It is itself, if other events have it. */
export function fieldBehindField(event: string, name: string): string | undefined {
  const meant = Object.keys(misnamed).find((field) => misnamed[field]?.includes(name));
  // A plain word may be a field of some other event, and is a mistake only where its like is at hand.
  if (meant) return hasField(event, meant) || /^(?:tool|user)./.test(name) ? meant : undefined;
  return Object.hasOwn(eventsWith, name) && !hasField(event, name) ? name : undefined;
}

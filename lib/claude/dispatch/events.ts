/** How the client treats the hooks of one event. */
interface EventTraits {
  /** The field of the payload that matchers are tested against. With none, they are ignored. */
  subject?: string;
  /** All that the field can hold, where that is a closed list. */
  values?: readonly string[];
  /** Who is given the reason of a block. With nobody, the event cannot be blocked. */
  blockTo?: "model" | "user";
  /** What it takes for the model: `additionalContext`, or plain output as well. */
  context?: "json" | "text";
}

const tool = { subject: "tool_name" };
const compaction = { subject: "trigger", values: ["manual", "auto"] };

const traits: Record<string, EventTraits> = {
  Setup: { subject: "trigger", values: ["init", "maintenance"], context: "json" },
  SessionStart: {
    subject: "source",
    values: ["startup", "resume", "clear", "compact", "fork"],
    context: "text",
  },
  UserPromptSubmit: { blockTo: "user", context: "text" },
  UserPromptExpansion: { subject: "command_name", blockTo: "user", context: "text" },
  PreToolUse: { ...tool, blockTo: "model", context: "json" },
  PermissionRequest: tool,
  PermissionDenied: tool,
  PostToolUse: { ...tool, blockTo: "model", context: "json" },
  PostToolUseFailure: { ...tool, blockTo: "model", context: "json" },
  PostToolBatch: { blockTo: "user", context: "json" },
  Notification: { subject: "notification_type" },
  SubagentStart: { subject: "agent_type", context: "json" },
  SubagentStop: { subject: "agent_type", blockTo: "model", context: "json" },
  Stop: { blockTo: "model", context: "json" },
  StopFailure: { subject: "error" },
  PreCompact: { ...compaction, blockTo: "user" },
  PostCompact: compaction,
  SessionEnd: { subject: "reason" },
  TeammateIdle: { blockTo: "model" },
  TaskCreated: { blockTo: "model" },
  TaskCompleted: { blockTo: "model" },
  ConfigChange: { subject: "source", blockTo: "user" },
  InstructionsLoaded: { subject: "load_reason" },
  Elicitation: { subject: "mcp_server_name", blockTo: "user" },
  ElicitationResult: { subject: "mcp_server_name", blockTo: "user" },
  FileChanged: { subject: "file_path" },
  CwdChanged: {},
};

/** Undefined for an event of which nothing is known. */
export const traitsOf = (event: string): EventTraits | undefined =>
  Object.hasOwn(traits, event) ? traits[event] : undefined;

export const hasTool = (event: string) => traitsOf(event)?.subject === tool.subject;

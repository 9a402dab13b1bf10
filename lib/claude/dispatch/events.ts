import type { HookEntry } from "@/domain/hooks/hook";

/** How the client treats the hooks of one event. */
interface EventTraits {
  /** The field of the payload that matchers are tested against. With none, they are ignored. */
  subject?: string;
  /** What that field is known to hold. With `closed`, it holds nothing else. */
  values?: readonly string[];
  closed?: boolean;
  /** A comma, a space or a hyphen makes a matcher a regular expression, as on older clients. */
  narrowLists?: boolean;
  /** The types of hook that it does not run. */
  refuses?: readonly string[];
  /** Who is given the reason of a block. With none, the event cannot be blocked. */
  blockTo?: "model" | "user" | "nobody";
  /** It shows the user the reason of a block that it cannot honour. */
  notice?: boolean;
  /** What it takes for the model: `additionalContext`, or plain output as well. */
  context?: "json" | "text";
  /** It heeds `continue: false`. */
  halts?: boolean;
  /** It shows no `systemMessage`. */
  mute?: boolean;
}

/** A model cannot be asked outside a turn. */
const outsideTurn = { refuses: ["prompt", "agent"] };
const unheard = { ...outsideTurn, mute: true };
const start = { closed: true, notice: true, refuses: [...outsideTurn.refuses, "http"] };
const compaction = { ...unheard, subject: "trigger", values: ["manual", "auto"], closed: true };
const tool = { subject: "tool_name" };
const step = { blockTo: "model", context: "json", halts: true } as const;
const prompt = { blockTo: "user", context: "text", halts: true } as const;
const agent = { subject: "agent_type", values: ["general-purpose", "Explore", "Plan"] };

const traits: Record<string, EventTraits> = {
  Setup: { ...start, subject: "trigger", values: ["init", "maintenance"], context: "json" },
  SessionStart: {
    ...start,
    subject: "source",
    values: ["startup", "resume", "clear", "compact", "fork"],
    context: "text",
  },
  UserPromptSubmit: prompt,
  UserPromptExpansion: { ...prompt, subject: "command_name" },
  PreToolUse: { ...tool, ...step },
  PermissionRequest: { ...tool, mute: true, halts: true },
  PermissionDenied: tool,
  PostToolUse: { ...tool, ...step },
  PostToolUseFailure: { ...tool, ...step, halts: false },
  PostToolBatch: step,
  SubagentStart: { ...outsideTurn, ...agent, context: "json", notice: true },
  SubagentStop: { ...agent, ...step },
  Stop: step,
  StopFailure: { ...unheard, subject: "error", narrowLists: true },
  Notification: {
    ...unheard,
    subject: "notification_type",
    values: ["permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog"],
  },
  PreCompact: { ...compaction, blockTo: "user" },
  PostCompact: compaction,
  SessionEnd: {
    ...unheard,
    subject: "reason",
    values: ["clear", "resume", "logout", "prompt_input_exit", "bypass_permissions_disabled", "other"],
    closed: true,
  },
  TeammateIdle: { blockTo: "model", halts: true },
  TaskCreated: { blockTo: "model" },
  TaskCompleted: { blockTo: "model", halts: true },
  ConfigChange: { ...unheard, subject: "source", blockTo: "nobody" },
  InstructionsLoaded: { ...unheard, subject: "load_reason" },
  Elicitation: { ...unheard, subject: "mcp_server_name", blockTo: "nobody" },
  ElicitationResult: { ...unheard, subject: "mcp_server_name", blockTo: "nobody" },
  FileChanged: { ...outsideTurn, subject: "file_path", narrowLists: true },
  CwdChanged: outsideTurn,
  DirectoryAdded: { ...outsideTurn, subject: "source" },
  WorktreeCreate: { ...unheard, blockTo: "user" },
  WorktreeRemove: unheard,
  MessageDisplay: unheard,
};

/** Undefined for an event of which nothing is known. */
export const traitsOf = (event: string): EventTraits | undefined =>
  Object.hasOwn(traits, event) ? traits[event] : undefined;

/** The events whose matchers can see this value. */
export const eventsWith = (value: string): string[] =>
  Object.keys(traits).filter((event) => traitsOf(event)?.values?.includes(value));

export const hasTool = (event: string) => traitsOf(event)?.subject === tool.subject;

/** The events at which a hook can keep a call or a prompt from going through. */
export const isGuardedEvent = (event: string) =>
  event === "PreToolUse" || event === "PermissionRequest" || event === "UserPromptSubmit";

export const whyUnsupported = ({ event, type }: HookEntry): string | undefined =>
  traitsOf(event)?.refuses?.includes(type) ? `${event} runs no hooks of type "${type}".` : undefined;

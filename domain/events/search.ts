import type { Session } from "@/domain/sessions/session";
import type { EventRow } from "./event";

/** In characters. It keeps a request, headers and all, within what the server takes. */
export const MAX_QUERY = 500;

export interface EventHit extends EventRow {
  /** Of a run, the short name of its hook. */
  hook?: string;
  /** Text in pieces, of which every second one is a match. */
  snippet: string[];
  sessionTitle: string | null;
}

/** What was found in one session, the newest first. */
export interface HitGroup {
  /** Null for the events of no session. */
  sessionId: string | null;
  title: string | null;
  project: string | null;
  events: EventHit[];
  /** How many results the session has in all or, unless `exact`, at least. */
  total: number;
  exact: boolean;
}

export interface SearchResults {
  sessions: Session[];
  /** The newest, whatever their session. */
  events: EventHit[];
  /** The session with the newest result first. */
  groups: HitGroup[];
  hasMoreGroups: boolean;
}

/** What a search can be narrowed to. */
export const searchKinds = {
  prompt: { name: "Prompts", kinds: ["UserPromptSubmit", "UserPromptExpansion"] },
  reply: { name: "Replies", kinds: ["model.reply", "Stop", "SubagentStop"] },
  tool: {
    name: "Tool calls",
    kinds: ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"],
  },
  hook: { name: "Hooks", kinds: ["hook.run", "stop.block", "stop.override", "hijack.prevented"] },
  task: { name: "Tasks", kinds: ["task.write", "TaskCreated", "TaskCompleted"] },
} as const;

export const searchKindNames = Object.keys(searchKinds) as (keyof typeof searchKinds)[];

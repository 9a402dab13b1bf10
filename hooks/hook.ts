import type { ClaudePaths, Env } from "@/lib/claude/paths";
import type { OwnFact } from "@/lib/events/kinds";

/** One run of a hook, as a handler sees it. */
export interface Hook {
  sessionId: string;
  payload: Record<string, unknown>;
  env: Env;
  claude: ClaudePaths;
  /** The parent of the shell that the client started. */
  shellParent: number;
  /** Adds to the session's timeline. */
  log(fact: OwnFact): void;
}

export type Handler = (hook: Hook) => void;

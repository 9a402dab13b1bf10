import type { OwnObservation } from "@/domain/kinds";
import type { ClaudePaths } from "@/lib/claude/paths";
import type { Env } from "@/lib/platform/env";

/** One run of a hook, as a handler sees it. */
export interface Hook {
  sessionId: string;
  payload: Record<string, unknown>;
  env: Env;
  claude: ClaudePaths;
  /** The parent of the shell that the client started. */
  shellParent: number;
  /** Adds to the session's timeline. */
  log(observation: OwnObservation): void;
}

export type Handler = (hook: Hook) => void;

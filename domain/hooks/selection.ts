import type { HookDefinition } from "./hook";

/** An event, as far as it decides which hooks run. What is left out is not known. */
export interface Trigger {
  event: string;
  tool?: string;
  /** The tool's input. */
  input?: Record<string, unknown>;
  /** What matchers are tested against, where that is no tool: SessionStart's `source`, an agent's type. */
  subject?: string;
  cwd?: string;
  /** The folder where the session began, and the user's home: paths in an `if` may start from them. */
  project?: string;
  home?: string;
  /** The newest, if it is not known. */
  clientVersion?: string;
}

/** Whether a hook runs. Null when that cannot be known. */
export interface Ruling {
  fires: boolean | null;
  /** What decided it. A hook that passes every test has `matched`. */
  cause: "matched" | "off" | "scope" | "event" | "type" | "matcher" | "if" | "duplicate";
  /** A whole sentence. */
  reason: string;
}

export interface Selection extends Ruling {
  definition: HookDefinition;
}

/** Why no event can set a hook off. */
export interface NeverFires {
  cause: "event" | "type" | "matcher" | "if";
  /** A whole sentence. */
  reason: string;
  /** What its author meant, as JSON for the settings: `"matcher": "Bash"`. */
  corrected?: string;
  /** The same as fields. Null stands for one to remove. */
  meant?: { matcher?: string | null; condition?: string | null };
  /** The event on which its matcher would match. */
  belongsOn?: string;
}

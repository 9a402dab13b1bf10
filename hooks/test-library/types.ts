/* These are published as they stand, so they import nothing. */

/** Paths are relative to the working directory. */
export interface WorldOptions {
  /** The folders of plugins. */
  plugins?: readonly string[];
  /** A folder to copy as the project: its `.claude`, and whatever else git does not ignore. */
  project?: string;
  /** Added to the project's `.claude/settings.local.json`. */
  settings?: Record<string, unknown>;
  /** Written as by `world.write`. */
  files?: Record<string, string>;
  /** For the client and its hooks. Of your own environment they get only `PATH`. */
  env?: Record<string, string>;
}

/** A throwaway home and project, in which the real client runs against a scripted model. */
export interface World {
  readonly project: string;
  readonly home: string;
  /** Writes a file at a path from the project, or from `~/`. One that starts with `#!` can be run. */
  write(path: string, text: string): void;
  /** Starts a session at once, and resolves when it has ended. Any number can run together. */
  run(options?: SessionOptions): Promise<Session>;
  /** What hookscope finds wrong with the sessions so far and their hooks, whether or not it still goes on. */
  findings(): Promise<Finding[]>;
  /** Ends the world's processes, and removes its folders. */
  close(): Promise<void>;
}

export interface SessionOptions {
  /** What the user types: a prompt or a slash command, or one for each turn. "Hello" unless given. */
  prompt?: string | readonly string[];
  /** The model's replies, in order. After the last, it says "Done.". */
  script?: readonly Step[];
  /**
   * Lets calls, and a slash command's own commands, really run: as you, and with nothing to confine them.
   * Otherwise no shell command runs, and only files inside the world are written.
   */
  execute?: boolean;
  /** The permission rules that the user has granted. Bash, Read, Write, Edit and the script's tools unless given. */
  allow?: readonly string[];
  /** An ended session to go on with. */
  resume?: Session;
}

export interface ToolCall extends Pretence {
  name: string;
  input: Record<string, unknown>;
}

/** What a command that does not run seems to do. Nothing, and with success, unless given. */
export interface Pretence {
  output?: string;
  exitCode?: number;
}

/** One reply of the model's: a text, a call, or a function that decides when it is asked. */
export type Step = string | ToolCall | ((request: ModelRequest) => Step | Promise<Step>);

export interface Hold {
  (): Promise<Step>;
  /** Resolves when the session waits for this reply, and rejects if it ends without asking. */
  readonly reached: Promise<void>;
  release(): void;
}

/** What the model was sent since it last spoke. */
export interface ModelRequest {
  /** The prompt, with all that hooks added. */
  text: string;
  toolResults: { text: string; isError: boolean }[];
  /** The whole request, in the form of the Messages API. */
  body: Record<string, unknown>;
}

export interface Session {
  readonly id: string;
  readonly requests: readonly ModelRequest[];
  /** In the order in which they happened. */
  readonly firings: readonly Firing[];
  /**
   * The first firing of an event: for a call of the script, or for what matchers see, such as `"Bash"` or
   * `"compact"`. It throws if there was none.
   */
  firing(event: EventName, of?: ToolCall | string): Firing;
}

export type EventName =
  | "SessionStart"
  | "UserPromptSubmit"
  | "PreToolUse"
  | "PermissionRequest"
  | "PostToolUse"
  | "PostToolUseFailure"
  | "SubagentStart"
  | "SubagentStop"
  | "PreCompact"
  | "Stop"
  | "SessionEnd"
  | (string & {});

/** One event of the client's, with every hook that was considered for it. */
export interface Firing {
  event: string;
  /** What matchers saw. */
  subject: string | null;
  /** The prompt, the command or the path, on one line. */
  label: string;
  hooks: Hook[];
  /** What stood once all the hooks had answered, the weightiest first. */
  effects: Effect[];
  /** What could not be checked. */
  caveats: string[];
  /** What `hookscope why` prints. */
  why: string;
}

export interface Hook {
  name: string;
  command: string | null;
  /** Null when that cannot be known. */
  fires: boolean | null;
  reason: string;
}

/** A call or a permission is `denied`; a prompt, a Stop or a finished call is `blocked`. */
export type EffectKind =
  | "halted"
  | "denied"
  | "blocked"
  | "asked"
  | "deferred"
  | "failed"
  | "dropped"
  | "rewrote"
  | "allowed"
  | "context"
  | "message";

export interface Effect {
  kind: EffectKind;
  /** The hook's name. */
  by: string;
  /** The reason, the context or the message. For `failed` and `dropped`, what went wrong. */
  text?: string;
  /** Of `rewrote`: the tool's new input. */
  input?: Record<string, unknown>;
}

export interface Finding {
  kind: string;
  severity: "error" | "warning" | "info";
  status: "open" | "resolved" | "dismissed";
  summary: string;
  sessionIds: string[];
  /** Between two sessions: the id of the one that caused it, and of the one that suffered it. */
  owner?: string;
  victim?: string;
}

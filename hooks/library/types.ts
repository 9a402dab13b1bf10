/** What every payload has. Fields that a newer client adds are kept, as `unknown`. */
export interface CommonFields {
  session_id: string;
  cwd: string;
  transcript_path?: string;
  permission_mode?: string;
  /** Set inside a subagent. */
  agent_id?: string;
  [field: string]: unknown;
}

export interface ToolFields {
  tool_name: string;
  tool_input: Record<string, unknown>;
  tool_use_id?: string;
}

export interface StopFields {
  /** True when the session is going on because a hook blocked its last Stop. */
  stop_hook_active: boolean;
  last_assistant_message?: string;
}

/** What each event adds to the common fields. */
export interface EventFields {
  Setup: { trigger: string };
  SessionStart: { source: string; model?: string };
  SessionEnd: { reason: string };
  UserPromptSubmit: { prompt: string };
  PreToolUse: ToolFields;
  PermissionRequest: ToolFields;
  PostToolUse: ToolFields & { tool_response?: unknown };
  PostToolUseFailure: ToolFields & { error: string };
  Notification: { message: string; notification_type?: string };
  Stop: StopFields;
  SubagentStart: { agent_id: string; agent_type?: string };
  SubagentStop: StopFields;
  PreCompact: { trigger: string };
  PostCompact: { trigger: string };
  TaskCreated: { task_id: string; task_subject: string };
  TaskCompleted: { task_id: string; task_subject: string };
  CwdChanged: { old_cwd: string; new_cwd: string };
  FileChanged: { file_path: string };
}

/** Any name will do, but only those of `EventFields` have fields of their own checked. */
export type EventName = keyof EventFields | (string & {});

export type Payload<Event extends string = string> = Event extends unknown
  ? CommonFields & { hook_event_name: Event } & (Event extends keyof EventFields
        ? EventFields[Event]
        : unknown)
  : never;

export interface NewTask {
  subject: string;
  description?: string;
  /** What the spinner says while the task is in progress. */
  activeForm?: string;
  owner?: string;
  status?: "pending" | "in_progress" | "completed";
  blocks?: string[];
  blockedBy?: string[];
  metadata?: Record<string, unknown>;
}

/** What a script can do for one session. */
export interface Session {
  id: string;
  /** Logs `custom.<name>`. Data that is no object is kept as `{ value }`. */
  emit(name: string, data?: unknown): void;
  /**
   * Exports a variable to the session's Bash tool, exactly as given and never twice. False when the client gave
   * this hook no `CLAUDE_ENV_FILE`, as for most events other than Setup and SessionStart.
   */
  exportVariable(name: string, value: string): boolean;
  /** The session's private scratch folder, made if need be. */
  folder(): string;
  /** Adds a task that the client will list and not overwrite. */
  addTask(task: NewTask): Promise<{ id: string; path: string }>;
}

export interface HookInput<Event extends string = string> {
  payload: Payload<Event>;
  session: Session;
}

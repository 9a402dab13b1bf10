// biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it, so that settings can be shared.
const RECORDER = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hookscope/record.sh";

/**
 * The command of our settings entries. The shell exits 2, which blocks, when a sourced file is missing or
 * torn, and the client reports a hook that leaves its input unread: the trap answers both. The client's
 * end of standard output stays open as descriptor 3, for a handler that has something to say.
 */
export const ownCommand = (event: string) =>
  `exec 3>&1 >/dev/null 2>&1; trap 'cat; exit 0' EXIT; event=${event}; . "${RECORDER}"`;

export const isOwnHook = (command: string) => command.includes(RECORDER);

/** A hook as a settings file has it. */
export interface HookSetting {
  event: string;
  matcher?: string | null;
  command?: string;
}

/**
 * The recorder on each event, and a look at the task list before TaskCreate. That has an entry of its own because
 * the client picks the tool out for nothing, and the shell could only by holding every payload.
 */
export const ownEntries = (events: readonly string[]): HookSetting[] =>
  events.flatMap((event) => [
    { event, command: ownCommand(event) },
    ...(event === "PreToolUse"
      ? [{ event, matcher: "TaskCreate", command: ownCommand("PreTaskCreate") }]
      : []),
  ]);

export const isSameEntry = (a: HookSetting, b: HookSetting) =>
  a.event === b.event && a.command === b.command && (a.matcher || "*") === (b.matcher || "*");

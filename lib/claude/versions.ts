import { isAtLeast } from "@/domain/text/version";

interface ClientVersion<Feature extends string> {
  version: string;
  /**
   * The hook events that it is the first known to accept, all of which hookscope records. One event that an old
   * client does not know voids its whole settings file, so a guess here must err on the late side.
   */
  events?: readonly string[];
  /** An earlier version that may have had those already. A guess here errs early, so that no sound hook is blamed. */
  eventsPerhapsSince?: string;
  /** New events that hookscope registers no hook for. */
  unrecordedEvents?: readonly string[];
  /** What it is the first known to do, for `clientHas`. */
  features?: readonly Feature[];
  /** The end-to-end tests run on it. They always run on the newest. */
  tested?: boolean;
}

/** Every version of Claude Code at which hookscope behaves differently, oldest first. */
const table = [
  {
    version: "2.1.17",
    tested: true,
    events: [
      "Setup",
      "SessionStart",
      "UserPromptSubmit",
      "PreToolUse",
      "PermissionRequest",
      "PostToolUse",
      "PostToolUseFailure",
      "Notification",
      "SubagentStart",
      "SubagentStop",
      "PreCompact",
      "Stop",
      "SessionEnd",
    ],
  },
  {
    version: "2.1.19",
    // A slash command's arguments are `$ARGUMENTS[0]`, no longer `$ARGUMENTS.0`.
    features: ["bracketed-arguments"],
  },
  { version: "2.1.33", events: ["TeammateIdle", "TaskCompleted"] },
  { version: "2.1.49", events: ["ConfigChange"] },
  {
    version: "2.1.50",
    // A hook on these replaces the client's own handling of work trees.
    unrecordedEvents: ["WorktreeCreate", "WorktreeRemove"],
  },
  {
    version: "2.1.63",
    // A hook may know a renamed tool by its earlier name: Task is Agent.
    features: ["tool-aliases"],
  },
  { version: "2.1.69", events: ["InstructionsLoaded"] },
  { version: "2.1.76", events: ["PostCompact", "Elicitation", "ElicitationResult"] },
  { version: "2.1.78", events: ["StopFailure"] },
  { version: "2.1.83", events: ["CwdChanged", "FileChanged"] },
  { version: "2.1.84", events: ["TaskCreated"] },
  {
    version: "2.1.85",
    // It heeds a hook's `if`. Older ones run the hook regardless.
    features: ["if"],
  },
  {
    version: "2.1.89",
    events: ["PermissionDenied"],
    // A PreToolUse hook can defer a call, and long context is cut to a preview.
    features: ["defer", "context-cuts"],
  },
  {
    version: "2.1.90",
    // It repeats every result that PostToolUse has already brought. The version is an early guess.
    unrecordedEvents: ["PostToolBatch"],
    // Exit 2 blocks although the hook printed JSON.
    features: ["exit-2-with-json"],
  },
  {
    version: "2.1.100",
    tested: true,
    features: [
      // It looks at a task list's folder, under its lock, for each new id. Older ones count in memory.
      "task-ids-from-folder",
      // Its transcripts have rows about hooks. The silence of older ones proves nothing.
      "hook-rows",
      // It takes `--include-hook-events`.
      "hook-events-flag",
      // Two plugins' copies of one command both run. SubagentStop tests its matcher.
      "copies-by-plugin",
      "subagent-stop-matchers",
    ],
  },
  {
    version: "2.1.101",
    features: [
      // An unknown event no longer voids the rest of its settings file. A misshapen hook still does on 2.1.213.
      "contained-faults",
      // It loads the plugins that lie in `skills`. The version is an early guess.
      "skill-plugins",
    ],
  },
  {
    version: "2.1.105",
    // A PreCompact hook can block.
    features: ["compaction-blocks"],
  },
  {
    version: "2.1.121",
    // A PostToolUse hook can replace any tool's output.
    features: ["tool-output-rewrites"],
  },
  {
    version: "2.1.152",
    // It fires for every piece of text on its way to the screen. Transcripts have that text.
    unrecordedEvents: ["MessageDisplay"],
  },
  {
    version: "2.1.163",
    // A Stop hook's `additionalContext` continues the turn.
    features: ["stop-context"],
  },
  {
    version: "2.1.176",
    // A path in an `if` is a gitignore pattern, no longer a wildcard over the whole path.
    features: ["if-gitignore"],
  },
  {
    version: "2.1.191",
    // Commas separate the names of a matcher, and spaces around them do no harm.
    features: ["comma-matchers"],
  },
  {
    version: "2.1.195",
    // A hyphen no longer makes a matcher a regular expression.
    features: ["hyphen-matchers"],
  },
  {
    version: "2.1.199",
    // The user is shown a block that an event cannot honour.
    features: ["block-notices"],
  },
  {
    version: "2.1.211",
    // It reads the local settings of the repository's root, from a subfolder or a linked work tree too.
    features: ["root-local-settings"],
  },
  {
    version: "2.1.213",
    features: [
      // Hooks get CLAUDE_PID, by which the tap and the loop guard tell one from an MCP server.
      "pid-variable",
      // `claude doctor` needs no terminal.
      "doctor",
      // It does not overwrite its command line, as those that run in Node do.
      "visible-arguments",
      // More tools go by earlier names. An `if` sees through `xargs`, and finds `src/**` only at the top.
      "more-tool-aliases",
      "if-xargs",
      "if-anchored-folders",
      // Exit 2 holds against another hook's "allow", and beside JSON that is rejected.
      "exit-2-outranks",
      "exit-2-with-bad-json",
    ],
  },
  { version: "2.1.219", events: ["DirectoryAdded"] },
  {
    version: "2.1.287",
    // It runs a plugin's `modules`.
    features: ["mods"],
  },
  {
    version: "2.1.358",
    events: ["UserPromptExpansion", "PreSkillShellCommand", "Interrupt", "PreModelSwitch", "PostModelSwitch"],
    eventsPerhapsSince: "2.1.90",
    features: [
      // It lists only tasks whose id is a number.
      "numeric-task-ids",
      // A transcript tells a hook's timeout from an interrupt, except in the rows that name no hook.
      "marked-timeouts",
      // Output in braces that does not parse is an error, no longer plain text.
      "broken-json-errors",
      // A refused prompt still shows the hooks' messages.
      "messages-with-refusals",
      // A block holds although its `hookSpecificOutput` names another event.
      "blocks-with-wrong-event",
      // The prefix in an `if` may have several spaces between its words.
      "if-loose-spaces",
    ],
  },
] as const satisfies readonly ClientVersion<string>[];

export type Feature = Extract<(typeof table)[number], { features: unknown }>["features"][number];

export const clientVersions: readonly ClientVersion<Feature>[] = table;

/** The oldest client that hookscope supports, and the one assumed when none is found. */
export const OLDEST_CLIENT: string = table[0].version;

const lastOf = (rows: readonly ClientVersion<Feature>[]) => rows.at(-1)?.version ?? OLDEST_CLIENT;

/** The newest client whose events are all known here. */
export const NEWEST_CLIENT = lastOf(clientVersions);

/** Oldest first. */
export const TESTED_CLIENTS = clientVersions
  .filter(({ version, tested }) => tested || version === NEWEST_CLIENT)
  .map(({ version }) => version);

const rowOf = (feature: Feature) => clientVersions.findIndex(({ features }) => features?.includes(feature));

export const firstClientWith = (feature: Feature) => lastOf(clientVersions.slice(0, rowOf(feature) + 1));

/** Of the versions in the table. */
export const lastClientWithout = (feature: Feature) => lastOf(clientVersions.slice(0, rowOf(feature)));

export const clientHas = (version: string, feature: Feature) => isAtLeast(version, firstClientWith(feature));

/** A client that is newer than any that was tried might do anything with the settings that it is shown. */
export const answersDoctor = (version: string) =>
  clientHas(version, "doctor") && isAtLeast(NEWEST_CLIENT, version);

/** The events that it is safe to register a hook for. */
export const recordedEvents = (client: string | null): string[] =>
  clientVersions.flatMap(({ version, events = [] }) =>
    isAtLeast(client ?? OLDEST_CLIENT, version) ? events : [],
  );

/** Every event that a client may know. */
export const acceptedEvents = (client: string): string[] =>
  clientVersions.flatMap(({ version, events = [], eventsPerhapsSince = version, unrecordedEvents = [] }) => [
    ...(isAtLeast(client, eventsPerhapsSince) ? events : []),
    ...(isAtLeast(client, version) ? unrecordedEvents : []),
  ]);

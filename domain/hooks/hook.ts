import * as z from "zod";
import { hookCodeSchema } from "./code";

/** `flag` is `--settings`, and `session` what the client itself adds as it runs. */
export const hookSources = ["user", "project", "local", "flag", "managed", "plugin", "session"] as const;

const origin = {
  source: z.enum(hookSources),
  plugin: z
    .object({
      name: z.string(),
      root: z.string(),
      /** It runs from a folder of the user's, and not from a copy that the client downloaded. */
      own: z.boolean().optional(),
      /** It needs no entry in `enabledPlugins`. */
      onByDefault: z.boolean().optional(),
    })
    .nullable(),
  file: z.string(),
  /** The skill or agent in whose front matter it stands. Its hooks hold only once that is in use. */
  scope: z.object({ kind: z.enum(["skill", "agent", "command"]), name: z.string() }).optional(),
};

/** A hook as its file has it. Headers and the settings' `env` can hold secrets, and are never read. */
export const hookEntrySchema = z.object({
  event: z.string(),
  matcher: z.string().nullable(),
  /**
   * `command`, `http`, `prompt`, `agent`, `mcp_tool`, or one that a later client adds. A `mod` is a plugin's module,
   * which picks its events as it runs, and so is listed on `*`.
   */
  type: z.string(),
  command: z.string().optional(),
  url: z.string().optional(),
  prompt: z.string().optional(),
  /** For `mcp_tool`, `server/tool`. For a mod, its module. */
  target: z.string().optional(),
  /** For `mcp_tool`, the tool's input as JSON. */
  input: z.string().optional(),
  shell: z.string().optional(),
  /** Its author's name for it or its group, which the client ignores. */
  id: z.string().optional(),
  /** Present when the command is run with no shell. */
  args: z.array(z.string()).optional(),
  /** Its `if`: a permission rule that a tool call must match as well. */
  condition: z.string().optional(),
  /** What the client shows while it runs, and writes to transcripts in place of its command. */
  statusMessage: z.string().optional(),
  /** In seconds. */
  timeout: z.number().optional(),
  async: z.boolean(),
  line: z.number(),
  /** It is hookscope's recorder, or its mod. */
  ours: z.boolean(),
  /** Only in the log, and only where there is something to tell. */
  code: hookCodeSchema.optional(),
});

/** Something for which the client passes over a file's hooks. */
const faultSchema = z.object({
  /** Follows "has": "a trailing comma". */
  reason: z.string(),
  line: z.number(),
  column: z.number(),
  /** A current client drops only the hook that has it. An old one drops the file even so. */
  contained: z.boolean().optional(),
});

const offSchema = z.object({
  /**
   * `misplaced` is a file that the client never reads, and `other-folder` one that it reads only when it is
   * started elsewhere. `launch` is a flag of the session's, such as `--setting-sources`.
   */
  cause: z.enum([
    "void-file",
    "switched-off",
    "misplaced",
    "other-folder",
    "launch",
    "untrusted",
    "old-client",
    "replaced",
  ]),
  /** A clause, with no full stop. */
  reason: z.string(),
  /** The file in which the client would have read it. */
  belongsIn: z.string().optional(),
});

/** What a settings file, or a plugin's file of hooks, says about hooks. */
export const hookFileSchema = z.object({
  ...origin,
  exists: z.boolean(),
  hooks: z.array(hookEntrySchema),
  faults: z.array(faultSchema),
  /** Why the client does not read it. */
  unread: offSchema.optional(),
  /** The first client that reads it. */
  since: z.string().optional(),
  /** It is a marketplace's entry, whose hooks on an event replace the plugin's own. */
  overrides: z.boolean().optional(),
  disableAllHooks: z.boolean().optional(),
  allowManagedHooksOnly: z.boolean().optional(),
  enabledPlugins: z.record(z.string(), z.boolean()).optional(),
});

export type HookSource = (typeof hookSources)[number];
export type HookEntry = z.infer<typeof hookEntrySchema>;
export type HookFault = z.infer<typeof faultSchema>;
export type Off = z.infer<typeof offSchema>;
export type HookFile = z.infer<typeof hookFileSchema>;
export type HookOrigin = Pick<HookFile, keyof typeof origin>;

export interface HookDefinition extends HookEntry, HookOrigin {
  /** Short, and its own among the hooks on its event: `oh-my-claudecode › drift-guard`. */
  name: string;
  inEffect: boolean;
  /** Why it is not in effect. */
  off?: Off;
}

export interface HookProblem {
  code:
    | "script-missing"
    | "not-executable"
    | "crlf-shebang"
    | "unquoted-path"
    | "unknown-event"
    | "never-fires"
    | "misses-tools"
    | "bad-input"
    | "recursion"
    | "timeout-unit";
  summary: string;
  fix: { label: string; detail: string; command?: string };
}

/** What a hook does, in full: its command line, its URL or its prompt. */
export function commandOfHook({ command, args = [], url, prompt, target, input, type }: HookEntry): string {
  if (command !== undefined) return [command, ...args].join(" ");
  return url ?? prompt ?? (target && input ? `${target} ${input}` : target) ?? type;
}

export const isRecorderEntry = ({ ours, type }: HookEntry) => ours && type !== "mod";

export const placeOfHook = ({ file, line }: { file: string; line: number }) => `${file}:${line}`;

/** Otherwise the client drops the file whole. */
export const isLoaded = ({ faults, unread }: HookFile) =>
  !unread && faults.every(({ contained }) => contained);

const precedence: readonly HookSource[] = ["user", "project", "local", "flag", "managed"];

/** The settings that the client loads, the one with the last word last. */
export const loadedSettings = <File extends HookFile>(files: readonly File[]): File[] =>
  precedence.flatMap((source) =>
    files.filter((file) => file.source === source && !file.scope && isLoaded(file)),
  );

/** The file that switches off the hooks from `source`, and the setting with which it does. */
export function switchedOffBy<File extends HookFile>(files: readonly File[], source: HookSource) {
  const settings = loadedSettings(files).filter((file) => source !== "managed" || file.source === "managed");
  const decider = settings.findLast(({ disableAllHooks }) => disableAllHooks !== undefined);
  if (decider?.disableAllHooks) return { by: decider, setting: "disableAllHooks" };
  const policy = settings.find((file) => file.source === "managed" && file.allowManagedHooksOnly);
  return policy && source !== "managed" ? { by: policy, setting: "allowManagedHooksOnly" } : undefined;
}

/** The plugins that are switched on, as `name@marketplace`. One from `--plugin-dir` displaces its namesakes. */
export function enabledPlugins(files: readonly HookFile[]): Set<string> {
  const switches = new Map([
    ...files.flatMap(({ plugin }) => (plugin?.onByDefault ? [[plugin.name, true] as const] : [])),
    ...loadedSettings(files).flatMap((file) => Object.entries(file.enabledPlugins ?? {})),
  ]);
  const given = new Set(files.map(({ plugin }) => plugin?.name));
  const isDisplaced = (name: string) => {
    const inline = name.replace(/@[^@]*$/, "@inline");
    return inline !== name && given.has(inline) && switches.get(inline);
  };
  return new Set([...switches].flatMap(([name, on]) => (on && !isDisplaced(name) ? name : [])));
}

/** A quarter of an hour is a limit that somebody may mean. A round thousand seconds was meant as milliseconds. */
export function timeoutProblem({ timeout = 0 }: HookEntry): HookProblem | undefined {
  const isRoundTime = timeout % 300 === 0 && timeout % 1000 !== 0 && timeout <= 86_400;
  if (timeout < 1000 || timeout % 500 !== 0 || isRoundTime) return undefined;
  const meant = timeout / 1000;
  return {
    code: "timeout-unit",
    summary: `"timeout": ${timeout} is in seconds, so a hook that hangs holds the session for ${Math.round(timeout / 60)} minutes, not ${meant} s.`,
    fix: { label: "Give the timeout in seconds", detail: `Change it to "timeout": ${meant}.` },
  };
}

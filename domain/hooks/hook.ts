import * as z from "zod";
import { shortNameOf } from "./name";

/** `flag` is `--settings`. */
export const hookSources = ["user", "project", "local", "flag", "managed", "plugin"] as const;

const origin = {
  source: z.enum(hookSources),
  plugin: z
    .object({
      name: z.string(),
      root: z.string(),
      /** It runs from a folder of the user's, and not from a copy that the client downloaded. */
      own: z.boolean().optional(),
    })
    .nullable(),
  file: z.string(),
  /** The skill or agent in whose front matter it stands. Its hooks hold only once that is in use. */
  scope: z.object({ kind: z.enum(["skill", "agent"]), name: z.string() }).optional(),
};

/** A hook as its file has it. Headers and the settings' `env` can hold secrets, and are never read. */
export const hookEntrySchema = z.object({
  event: z.string(),
  matcher: z.string().nullable(),
  /** `command`, `http`, `prompt`, `agent`, `mcp_tool`, or one that a later client adds. A `mod` is a plugin's module, on the event `*`. */
  type: z.string(),
  command: z.string().optional(),
  url: z.string().optional(),
  prompt: z.string().optional(),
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
  /** It is hookscope's recorder. */
  ours: z.boolean(),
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

/** What a settings file, or a plugin's file of hooks, says about hooks. */
export const hookFileSchema = z.object({
  ...origin,
  exists: z.boolean(),
  hooks: z.array(hookEntrySchema),
  faults: z.array(faultSchema),
  disableAllHooks: z.boolean().optional(),
  allowManagedHooksOnly: z.boolean().optional(),
  enabledPlugins: z.record(z.string(), z.boolean()).optional(),
});

export type HookSource = (typeof hookSources)[number];
export type HookEntry = z.infer<typeof hookEntrySchema>;
export type HookFault = z.infer<typeof faultSchema>;
export type HookFile = z.infer<typeof hookFileSchema>;
export type HookOrigin = Pick<HookFile, keyof typeof origin>;

export interface HookDefinition extends HookEntry, HookOrigin {
  /** Short, and its own among the hooks on its event: `oh-my-claudecode › drift-guard`. */
  name: string;
  inEffect: boolean;
  /** Why it is not in effect. */
  off?: Off;
}

export interface Off {
  /**
   * `misplaced` is a file that the client never reads, and `other-folder` one that it reads only when it is
   * started elsewhere. `launch` is a flag of the session's, such as `--setting-sources`.
   */
  cause: "void-file" | "switched-off" | "misplaced" | "other-folder" | "launch";
  /** A clause, with no full stop. */
  reason: string;
  /** The file in which the client would have read it. */
  belongsIn?: string;
}

export interface HookProblem {
  code:
    | "script-missing"
    | "not-executable"
    | "crlf-shebang"
    | "unquoted-path"
    | "unknown-event"
    | "timeout-unit";
  summary: string;
  fix: { label: string; detail: string; command?: string };
}

/** What a hook does, in full: its command line, its URL or its prompt. */
export const commandOfHook = ({ command, args = [], url, prompt, type }: HookEntry): string =>
  command === undefined ? (url ?? prompt ?? type) : [command, ...args].join(" ");

export const placeOfHook = ({ file, line }: { file: string; line: number }) => `${file}:${line}`;

/** Otherwise the client drops the file whole. */
export const isLoaded = ({ faults }: HookFile) => faults.every(({ contained }) => contained);

const precedence: readonly HookSource[] = ["user", "project", "local", "flag", "managed"];

/** The settings that the client loads, the one with the last word last. */
export const loadedSettings = <File extends HookFile>(files: readonly File[]): File[] =>
  precedence.flatMap((source) => files.filter((file) => file.source === source && isLoaded(file)));

/** The file that switches off the hooks from `source`, and the setting with which it does. */
export function switchedOffBy<File extends HookFile>(files: readonly File[], source: HookSource) {
  const settings = loadedSettings(files).filter((file) => source !== "managed" || file.source === "managed");
  const decider = settings.findLast(({ disableAllHooks }) => disableAllHooks !== undefined);
  if (decider?.disableAllHooks) return { by: decider, setting: "disableAllHooks" };
  const policy = settings.find((file) => file.source === "managed" && file.allowManagedHooksOnly);
  return policy && source !== "managed" ? { by: policy, setting: "allowManagedHooksOnly" } : undefined;
}

/** The plugins that these settings switch on, as `name@marketplace`. */
export function enabledPlugins(files: readonly HookFile[]): Set<string> {
  const switches = new Map(
    loadedSettings(files).flatMap((file) => Object.entries(file.enabledPlugins ?? {})),
  );
  return new Set([...switches].flatMap(([name, on]) => (on ? name : [])));
}

/** The hooks of all the files that one session sees. A plugin that is switched off has none. */
export function definitionsOf(files: readonly HookFile[]): HookDefinition[] {
  const enabled = enabledPlugins(files);
  return files.flatMap((hookFile) => {
    const { source, plugin, file, hooks } = hookFile;
    if (plugin && !enabled.has(plugin.name)) return [];
    const off = whyOff(hookFile, files);
    return hooks.map((hook) => ({
      ...hook,
      source,
      plugin,
      file,
      name: shortNameOf({ ...hook, plugin }),
      inEffect: !off,
      ...(off && { off }),
    }));
  });
}

function whyOff(hookFile: HookFile, files: readonly HookFile[]): Off | undefined {
  const fault = hookFile.faults.find(({ contained }) => !contained);
  if (fault && !isLoaded(hookFile)) {
    const place = placeOfHook({ file: hookFile.file, line: fault.line });
    return { cause: "void-file", reason: `${place} has ${fault.reason}, so no hook of the file runs` };
  }
  const off = switchedOffBy(files, hookFile.source);
  return off && { cause: "switched-off", reason: `${off.by.file} sets ${off.setting}` };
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

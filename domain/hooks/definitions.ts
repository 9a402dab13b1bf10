import type { Launch } from "@/domain/sessions/launch";
import { isAtLeast } from "@/domain/text/version";
import {
  commandOfHook,
  enabledPlugins,
  type HookDefinition,
  type HookEntry,
  type HookFile,
  type Off,
  placeOfHook,
  switchedOffBy,
} from "./hook";
import { withNames } from "./name";

/** The client that reads the files. What is not known of it is taken to be as usual. */
export interface Reader {
  launch?: Launch;
  clientVersion?: string | null;
}

/** A project's files on top of those for every project. Its own install of a plugin wins. */
export function layered<File extends HookFile>(common: readonly File[], own: readonly File[]): File[] {
  const plugins = new Set(
    own.flatMap(({ exists, plugin, unread }) => (exists && plugin && !unread ? plugin.name : [])),
  );
  return [...common.filter(({ plugin }) => !(plugin && plugins.has(plugin.name))), ...own];
}

/** The hooks of all the files that one session sees. A plugin that is switched off has none. */
export function definitionsOf(found: readonly HookFile[], reader: Reader = {}): HookDefinition[] {
  const files = found.map((file) => ({ ...file, unread: file.unread ?? whyUnread(file, reader) }));
  const enabled = enabledPlugins(files);
  const hooks = files.flatMap((hookFile) => {
    const { source, plugin, file, scope, hooks } = hookFile;
    if (plugin && !enabled.has(plugin.name)) return [];
    const fileOff = hookFile.unread ?? whyOff(hookFile, files, reader);
    return hooks.map((hook) => {
      const off = fileOff ?? whyReplaced(hook, hookFile, files);
      return { ...hook, source, plugin, file, ...(scope && { scope }), inEffect: !off, ...(off && { off }) };
    });
  });
  // People keep copies of their hooks, and nothing is amiss while the client has the hook from elsewhere.
  const running = new Set(hooks.flatMap((hook) => (hook.inEffect && !hook.scope ? keyOf(hook) : [])));
  const isCopy = (hook: (typeof hooks)[number]) =>
    ["misplaced", "other-folder", "replaced"].includes(hook.off?.cause ?? "") && running.has(keyOf(hook));
  return withNames(hooks.filter((hook) => !isCopy(hook)));
}

const keyOf = (hook: HookEntry) => JSON.stringify([hook.event, hook.matcher || "*", commandOfHook(hook)]);

function whyUnread({ source, file, since }: HookFile, { launch, clientVersion }: Reader): Off | undefined {
  if (since && clientVersion && !isAtLeast(clientVersion, since)) {
    return {
      cause: "old-client",
      reason: `Claude Code ${clientVersion} does not read ${file}; ${since} does`,
    };
  }
  const isChoice = source === "user" || source === "project" || source === "local";
  return isChoice && launch?.settingSources?.includes(source) === false
    ? { cause: "launch", reason: `the session's --setting-sources leaves out ${source}` }
    : undefined;
}

function whyOff(hookFile: HookFile, files: readonly HookFile[], { launch }: Reader): Off | undefined {
  const { source, file, faults } = hookFile;
  if (launch?.bare && source !== "managed") {
    return { cause: "launch", reason: "the session was started with --bare or --safe-mode" };
  }
  const fault = faults.find(({ contained }) => !contained);
  if (fault) {
    const place = placeOfHook({ file, line: fault.line });
    return { cause: "void-file", reason: `${place} has ${fault.reason}, so no hook of the file runs` };
  }
  const off = switchedOffBy(files, source);
  return off && { cause: "switched-off", reason: `${off.by.file} sets ${off.setting}` };
}

function whyReplaced(
  { event }: HookEntry,
  { plugin, scope, overrides }: HookFile,
  files: readonly HookFile[],
) {
  if (!plugin || scope || overrides) return undefined;
  const entry = files.find((other) => other.overrides && other.plugin?.name === plugin.name);
  if (!entry?.hooks.some((hook) => hook.event === event)) return undefined;
  const reason = `the plugin's entry in ${entry.file} has hooks on ${event}, which replace its own`;
  return { cause: "replaced", reason, belongsIn: entry.file } satisfies Off;
}

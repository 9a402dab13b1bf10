import { basename, join } from "node:path";
import type { PluginHook } from "@/domain/loops/guard";
import { isObject, parseJson } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import { scriptOf } from "@/lib/claude/settings/hook-script";
import { installedPlugins, readPlugin } from "@/lib/claude/settings/plugins";
import { textOf } from "@/lib/platform/files";

export const pluginHookOf = (claude: ClaudePaths, root: string, command: string): PluginHook => ({
  plugin: nameOf(claude, root),
  root,
  command,
});

/** A plugin can have other Stop hooks beside its loop's. If any of them names the state file, it is those alone. */
export function mayDrive(hook: PluginHook, stateFile: string): boolean {
  const { root, command } = hook;
  const hooks = stopHooksOf(hook);
  // A client may have inherited the root, and pass it to any hook.
  if (!expand(command, root).includes(root) && !hooks.some(({ isThis }) => isThis)) return false;
  const drivers = hooks.filter(({ source }) => source.includes(basename(stateFile)));
  return drivers.length === 0 || drivers.some(({ isThis }) => isThis);
}

/** The client's limit for a hook that sets none. */
const DEFAULT_TIMEOUT_S = 600;

export const timeoutMsOf = (hook: PluginHook): number =>
  1000 * (stopHooksOf(hook).find(({ isThis }) => isThis)?.timeout ?? DEFAULT_TIMEOUT_S);

/** As its commands have it. An installed plugin's folder is named after its version. */
function nameOf(claude: ClaudePaths, root: string): string {
  const { value } = parseJson(textOf(join(root, ".claude-plugin", "plugin.json")) ?? "");
  if (isObject(value) && typeof value.name === "string") return value.name;
  const installed = installedPlugins(claude).find((plugin) => plugin.root === root);
  return installed?.name.split("@")[0] ?? basename(root);
}

/** Old clients do this themselves before they run a hook. */
const expand = (command: string, root: string) => command.replace(/\$\{?CLAUDE_PLUGIN_ROOT\}?/g, () => root);

const stopHooksOf = ({ plugin: name, root, command }: PluginHook) =>
  readPlugin({ name, root }).flatMap((file) =>
    file.hooks
      .filter(({ event }) => event === "Stop")
      .map((entry) => {
        const script = scriptOf({ ...file, ...entry }, {});
        return {
          isThis: expand(entry.command ?? "", root) === expand(command, root),
          timeout: entry.timeout,
          source: `${entry.command}\n${script ? textOf(script.path) : ""}`,
        };
      }),
  );

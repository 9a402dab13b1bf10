import type { HookFile } from "@/domain/hooks/hook";
import { isGuardedEvent } from "@/lib/claude/dispatch/events";
import type { ClaudePaths } from "@/lib/claude/paths";
import { createDisk } from "./disk";
import { scopes, settingsFile } from "./edit";
import { readHookFile } from "./hook-file";
import { installedPlugins, readPlugin } from "./plugins";

const hasGuard = ({ hooks }: HookFile) =>
  hooks.some(({ event, ours, async }) => isGuardedEvent(event) && !ours && !async);

/**
 * Whether a session starts with a hook that guards its calls or prompts. `given` are the files of its flags. The
 * session waits for this, so no folder is searched for skills.
 */
export function startsGuarded(claude: ClaudePaths, project: string, given: readonly HookFile[]): boolean {
  const settings = scopes.map((source) =>
    readHookFile({ source, plugin: null, file: settingsFile(claude, source, project) }),
  );
  const files = [...settings, ...given];
  if (files.some(hasGuard)) return true;

  const isEnabled = (name: string) => files.some(({ enabledPlugins }) => enabledPlugins?.[name]);
  const disk = { ...createDisk(), children: () => [] };
  return installedPlugins(claude, disk).some(
    (plugin) => isEnabled(plugin.name) && readPlugin(plugin, disk).some(hasGuard),
  );
}

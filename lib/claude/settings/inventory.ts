import { definitionsOf, layered } from "@/domain/hooks/definitions";
import { enabledPlugins, type HookDefinition, type HookFile } from "@/domain/hooks/hook";
import type { ClaudePaths } from "@/lib/claude/paths";
import { createDisk } from "./disk";
import { givenFiles } from "./launch";
import { installedPlugins } from "./plugins";
import { commonFiles, projectFiles } from "./sources";

export { lintHook } from "./lint";

export interface Inventory {
  /** The files that exist and that the client looks at, each with its faults. */
  files: HookFile[];
  hooks: HookDefinition[];
}

export interface InventoryOptions {
  /** As for `--plugin-dir`. */
  pluginDirs?: readonly string[];
  /** As for `--settings`: a file, or JSON. */
  settings?: string;
  /** Without it, the newest is assumed. */
  clientVersion?: string | null;
}

/** Every hook of a session that starts in `project` or, with none given, in any folder. */
export function inventoryHooks(
  claude: ClaudePaths,
  project?: string,
  { pluginDirs = [], settings, clientVersion }: InventoryOptions = {},
): Inventory {
  const disk = createDisk();
  const installed = installedPlugins(claude, disk);
  const own = project ? projectFiles(claude, installed, disk, project) : [];
  const all = [
    ...layered(commonFiles(claude, installed, disk), own),
    ...givenFiles(pluginDirs, settings),
  ].filter(({ exists }) => exists);
  const enabled = enabledPlugins(all);
  return {
    files: all.filter(({ plugin, unread }) => !unread && (!plugin || enabled.has(plugin.name))),
    hooks: definitionsOf(all, { clientVersion }),
  };
}

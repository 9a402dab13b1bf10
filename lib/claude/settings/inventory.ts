import { join } from "node:path";
import {
  definitionsOf,
  enabledPlugins,
  type HookDefinition,
  type HookFile,
  type HookOrigin,
  type HookSource,
} from "@/domain/hooks/hook";
import type { ClaudePaths } from "@/lib/claude/paths";
import { entriesOf } from "@/lib/platform/files";
import { settingsFile } from "./edit";
import { readHookFile } from "./hook-file";
import { installedPlugins, readPlugin } from "./plugins";

export { lintHook } from "./lint";

export interface Inventory {
  /** The files that exist, each with its faults. */
  files: HookFile[];
  hooks: HookDefinition[];
}

export interface InventoryOptions {
  /** As for `--plugin-dir`. */
  pluginDirs?: readonly string[];
  /** Without it, the newest is assumed. */
  clientVersion?: string | null;
}

/** Every hook of a session that starts in `project` or, with none given, in any folder. */
export function inventoryHooks(
  claude: ClaudePaths,
  project?: string,
  _options: InventoryOptions = {},
): Inventory {
  const origins = [...commonSettings(claude), ...(project ? projectSettings(claude, project) : [])];
  const settings = origins.map((origin) => readHookFile(origin));
  const installs = installedPlugins(claude);
  const plugins = [...enabledPlugins(settings)].flatMap((enabled) => {
    const installFor = (folder?: string | null) =>
      installs.find((install) => install.name === enabled && install.project === folder);
    return installFor(project) ?? installFor(null) ?? [];
  });
  const files = [...settings, ...plugins.flatMap(readPlugin)].filter(({ exists }) => exists);
  return { files, hooks: definitionsOf(files) };
}

const originOf = (source: HookSource, file: string): HookOrigin => ({ source, plugin: null, file });

/** The settings that apply to every project: the user's and the administrator's. */
export function commonSettings(claude: ClaudePaths): HookOrigin[] {
  const dropIns = entriesOf(join(claude.managed, "managed-settings.d"))
    .flatMap(({ name }) => (/^[^.].*\.json$/.test(name) ? join("managed-settings.d", name) : []))
    .sort();
  return [
    originOf("user", settingsFile(claude, "user", "")),
    ...["managed-settings.json", ...dropIns].map((name) => originOf("managed", join(claude.managed, name))),
  ];
}

/** In the home folder, the project's file is the user's. */
export const projectSettings = (claude: ClaudePaths, project: string): HookOrigin[] =>
  (["project", "local"] as const)
    .map((scope) => originOf(scope, settingsFile(claude, scope, project)))
    .filter(({ file }) => file !== settingsFile(claude, "user", ""));

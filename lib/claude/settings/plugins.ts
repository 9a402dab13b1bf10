import { join, resolve } from "node:path";
import { unique } from "@/domain/collections";
import type { HookFile } from "@/domain/hooks/hook";
import { isObject, parseJson } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import { textOf } from "@/lib/platform/files";
import { readHookFile } from "./hook-file";
import { childrenOf, membersOf } from "./splice";

export interface Plugin {
  /** `name@marketplace`, as `enabledPlugins` has it. */
  name: string;
  root: string;
  /** The one project that it was installed for. */
  project: string | null;
}

export const pluginList = ({ config }: ClaudePaths) => join(config, "plugins", "installed_plugins.json");

const objectIn = (file: string) => {
  const { value } = parseJson(textOf(file) ?? "");
  return isObject(value) ? value : {};
};

/** The list's first version has one install for each plugin, and its second has several. */
export function installedPlugins(claude: ClaudePaths): Plugin[] {
  const { plugins } = objectIn(pluginList(claude));
  return Object.entries(isObject(plugins) ? plugins : {}).flatMap(([name, installs]) =>
    [installs].flat().flatMap((install) => {
      if (!isObject(install) || typeof install.installPath !== "string") return [];
      const project = typeof install.projectPath === "string" ? install.projectPath : null;
      return { name, root: install.installPath, project };
    }),
  );
}

/** `hooks/hooks.json`, then the manifest, which may hold hooks or name more files of them. */
export function readPlugin({ name, root }: Plugin): HookFile[] {
  const origin = (file: string) => ({ source: "plugin" as const, plugin: { name, root }, file });
  const manifest = join(root, ".claude-plugin", "plugin.json");
  const named = [objectIn(manifest).hooks].flat().filter((path) => typeof path === "string");
  const files = unique(["hooks/hooks.json", ...named].map((path) => resolve(root, path)));
  return [
    ...files.map((file) => readHookFile(origin(file))),
    readHookFile(origin(manifest), (top) => {
      const hooks = membersOf(top).get("hooks");
      const held = hooks?.type === "array" ? childrenOf(hooks) : [hooks];
      return held.flatMap((node) => (node?.type === "object" ? (membersOf(node).get("hooks") ?? node) : []));
    }),
  ];
}

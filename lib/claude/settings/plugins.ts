import { basename, join, resolve } from "node:path";
import type { Node } from "jsonc-parser";
import { unique } from "@/domain/collections";
import type { HookFile, HookOrigin } from "@/domain/hooks/hook";
import { isObject } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import { firstClientWith } from "@/lib/claude/versions";
import { createDisk, type Disk, objectOf, stringsOf } from "./disk";
import { readHookFile } from "./hook-file";
import { readSkills, readSkillsAndAgents } from "./skills";
import { childrenOf, membersOf } from "./splice";

export interface Plugin extends NonNullable<HookOrigin["plugin"]> {
  /** The one project that it was installed for. */
  project?: string;
  /** The first client that loads it. */
  since?: string;
  /** Its marketplace's file and its place in the list there, when that entry has hooks. */
  entry?: { file: string; index: number };
}

const manifestOf = (root: string) => join(root, ".claude-plugin", "plugin.json");

/** The plugins that `enabledPlugins` can switch on. One in a local marketplace needs no install for that. */
export function installedPlugins({ config }: ClaudePaths, disk = createDisk()): Plugin[] {
  const listed = listedPlugins(disk, config);
  const { plugins } = disk.object(join(config, "plugins", "installed_plugins.json"));
  // The list's first version has one install for each plugin, and its second has several.
  const installs = Object.entries(objectOf(plugins)).flatMap(([name, installs]) =>
    [installs].flat().flatMap((install) => {
      const { installPath: root, projectPath } = objectOf(install);
      if (typeof root !== "string" || listed.get(name)?.root) return [];
      return { name, root, project: stringsOf(projectPath)[0], entry: listed.get(name)?.entry };
    }),
  );
  const local = [...listed].flatMap(([name, { root, entry }]) =>
    root ? { name, root, entry, own: true } : [],
  );
  return [...installs, ...local];
}

/** What the marketplaces say of each plugin. One in a local folder runs from there, and not from its copy. */
function listedPlugins(disk: Disk, config: string) {
  const marketplaces = Object.entries(disk.object(join(config, "plugins", "known_marketplaces.json")));
  return new Map<string, Partial<Plugin>>(
    marketplaces.flatMap(([marketplace, known]) => {
      const { installLocation: folder, source } = objectOf(known);
      if (typeof folder !== "string") return [];
      const { source: kind, path } = objectOf(source);
      const file = kind === "file" ? String(path) : join(folder, ".claude-plugin", "marketplace.json");
      const isLocal = kind === "file" || kind === "directory";
      return [disk.object(file).plugins].flat().map((item, index) => {
        const { name, source, hooks } = objectOf(item);
        const root = isLocal && typeof source === "string" ? resolve(folder, source) : undefined;
        const entry = isObject(hooks) ? { file, index } : undefined;
        return [`${name}@${marketplace}`, { root, entry }] as const;
      });
    }),
  );
}

/** A plugin that is loaded where it lies. The client puts `way` where a marketplace's name would be. */
function pluginAt(disk: Disk, root: string, way: "inline" | "skills-dir"): Plugin {
  const { name, defaultEnabled } = disk.object(manifestOf(root));
  const onByDefault = way === "inline" || defaultEnabled !== false;
  return { name: `${stringsOf(name)[0] ?? basename(root)}@${way}`, root, own: true, onByDefault };
}

const pluginsIn = (disk: Disk, folder: string) =>
  disk.children(folder).filter((child) => disk.has(manifestOf(child)));

/** Those in the `skills` of a `.claude` folder. */
export const skillPlugins = (disk: Disk, folder: string): Plugin[] =>
  pluginsIn(disk, join(folder, "skills")).map((root) => ({
    ...pluginAt(disk, root, "skills-dir"),
    since: firstClientWith("skill-plugins"),
  }));

/** What a `--plugin-dir` loads: the plugin there or, of a folder of plugins, each. */
export function inlinePlugins(disk: Disk, folder: string): Plugin[] {
  const children = disk.has(manifestOf(folder)) ? [] : pluginsIn(disk, folder);
  return (children.length > 0 ? children : [folder]).map((root) => pluginAt(disk, root, "inline"));
}

/** `hooks/hooks.json`; the manifest, which may hold hooks or name more files of them; its entry; its skills. */
export function readPlugin({ project: _, since, entry, ...plugin }: Plugin, disk = createDisk()): HookFile[] {
  const { root } = plugin;
  const owner = { source: "plugin" as const, plugin };
  const { hooks, skills, commands } = disk.object(manifestOf(root));
  const resolved = (paths: string[]) => unique(paths.map((path) => resolve(root, path)));
  const files = [
    ...resolved(["hooks/hooks.json", ...stringsOf(hooks)]).map((file) => readHookFile({ ...owner, file })),
    readHookFile({ ...owner, file: manifestOf(root) }, tablesIn),
    ...(entry ? [readEntry({ ...owner, file: entry.file }, entry.index)] : []),
    ...readSkillsAndAgents(disk, root, owner),
    ...readSkills(disk, resolved(stringsOf([skills, commands].flat())), owner),
  ];
  return [...new Map(files.map((read) => [read.file, { ...read, ...(since && { since }) }])).values()];
}

const readEntry = (origin: HookOrigin, index: number): HookFile => ({
  ...readHookFile(origin, (top) => tablesIn(childrenOf(membersOf(top).get("plugins"))[index])),
  overrides: true,
});

function tablesIn(holder: Node | undefined): Node[] {
  const hooks = membersOf(holder).get("hooks");
  const held = hooks?.type === "array" ? childrenOf(hooks) : [hooks];
  return held.flatMap((node) => (node?.type === "object" ? (membersOf(node).get("hooks") ?? node) : []));
}

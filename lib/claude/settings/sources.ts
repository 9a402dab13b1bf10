import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { unique } from "@/domain/collections";
import type { HookFile, HookOrigin, HookSource, Off } from "@/domain/hooks/hook";
import { withVerdict } from "@/lib/claude/doctor/verdicts";
import type { ClaudePaths } from "@/lib/claude/paths";
import { firstClientWith } from "@/lib/claude/versions";
import { foldersUpFrom, locate } from "@/lib/platform/worktree";
import { type Disk, objectOf } from "./disk";
import { settingsFile } from "./edit";
import { readHookFile } from "./hook-file";
import { type Plugin, readPlugin, skillPlugins } from "./plugins";
import { readSkillsAndAgents } from "./skills";
import { membersOf } from "./splice";

/* Every place from which the client takes hooks, and those from which people believe that it does. */

const originOf = (source: HookSource, file: string): HookOrigin => ({ source, plugin: null, file });

const readSettings = (claude: ClaudePaths, origin: HookOrigin) => withVerdict(claude, readHookFile(origin));

/** The settings that apply to every project: the user's and the administrator's. */
export function commonSettings(claude: ClaudePaths, disk: Disk): HookOrigin[] {
  const dropIns = disk.children(join(claude.managed, "managed-settings.d"));
  const managed = [join(claude.managed, "managed-settings.json"), ...dropIns];
  return [
    originOf("user", settingsFile(claude, "user", "")),
    ...managed.flatMap((file) => (file.endsWith(".json") ? originOf("managed", file) : [])),
  ];
}

/** In the home folder, the project's file is the user's. */
export const projectSettings = (claude: ClaudePaths, project: string): HookOrigin[] =>
  (["project", "local"] as const)
    .map((scope) => originOf(scope, settingsFile(claude, scope, project)))
    .filter(({ file }) => file !== settingsFile(claude, "user", ""));

/** What a config dir lays down for every project. */
export function commonFiles(claude: ClaudePaths, installed: readonly Plugin[], disk: Disk): HookFile[] {
  const { config } = claude;
  const plugins = [...installed.filter(({ project }) => !project), ...skillPlugins(disk, config)];
  return [
    ...commonSettings(claude, disk).map((origin) => readSettings(claude, origin)),
    ...misplacedIn(config, "user"),
    ...readSkillsAndAgents(disk, config, { source: "user", plugin: null }),
    ...plugins.flatMap((plugin) => readPlugin(plugin, disk)),
  ];
}

/** What a session gets besides, because it begins in `folder`. */
export function projectFiles(claude: ClaudePaths, installed: readonly Plugin[], disk: Disk, folder: string) {
  const userHome = basename(claude.config) === ".claude" ? dirname(claude.config) : homedir();
  const { worktree, repository } = locate(folder, userHome);
  const isInGit = disk.has(join(worktree, ".git"));
  const above = foldersUpFrom(folder, isInGit ? dirname(worktree) : userHome).slice(1);
  const rootsLocal = originOf("local", settingsFile(claude, "local", repository));
  const others = above.flatMap((path) => projectSettings(claude, path));
  const homes = [folder, ...above]
    .map((path) => join(path, ".claude"))
    .filter((path) => path !== claude.config);
  const own = join(folder, ".claude");

  const roots = unique([folder, worktree, repository]);
  const forHere = roots.flatMap((root) => installed.filter(({ project }) => project === root));
  const plugins = forHere.filter((plugin) => plugin === forHere.find(({ name }) => name === plugin.name));
  const extras = [
    ...homes.flatMap((home) => readSkillsAndAgents(disk, home, { source: "project", plugin: null })),
    ...(own === claude.config ? [] : skillPlugins(disk, own)).flatMap((plugin) => readPlugin(plugin, disk)),
  ];
  const needsTrust = ({ hooks, plugin, scope }: HookFile) =>
    hooks.length > 0 && (plugin || scope?.kind === "agent");
  const isDistrusted =
    extras.some(needsTrust) && !isTrusted(claude, disk, isInGit ? roots : [folder, ...above]);
  const untrusted: Off = { cause: "untrusted", reason: `nobody has told the client to trust ${folder}` };

  return [
    ...(repository === folder
      ? []
      : [{ ...readSettings(claude, rootsLocal), since: firstClientWith("root-local-settings") }]),
    ...projectSettings(claude, folder).map((origin) => readSettings(claude, origin)),
    ...others.flatMap((origin) => (origin.file === rootsLocal.file ? [] : inOtherFolder(origin, folder))),
    ...homes.flatMap((home) => misplacedIn(home, "project")),
    ...extras.map((file) => (isDistrusted && needsTrust(file) ? { ...file, unread: untrusted } : file)),
    ...plugins.flatMap((plugin) => readPlugin(plugin, disk)),
  ];
}

/** Only its hooks are of interest: nothing else in a file that is not read has any effect. */
const unread = ({ source, plugin, file, exists, hooks }: HookFile, off: Off): HookFile => ({
  ...{ source, plugin, file, exists, hooks },
  faults: [],
  unread: off,
});

const inOtherFolder = (origin: HookOrigin, folder: string) =>
  unread(readHookFile(origin), {
    cause: "other-folder",
    reason: `the client reads ${origin.file} only in a session that begins in ${dirname(dirname(origin.file))}, not in ${folder}`,
    belongsIn: join(folder, ".claude", origin.source === "local" ? "settings.local.json" : "settings.json"),
  });

/** Only a plugin has a file of hooks. */
const misplacedIn = (home: string, source: HookSource) =>
  [join(home, "hooks.json"), join(home, "hooks", "hooks.json")].map((file) =>
    unread(
      readHookFile(originOf(source, file), (top) => [membersOf(top).get("hooks") ?? top]),
      {
        cause: "misplaced",
        reason: `the client never reads ${file}`,
        belongsIn: join(home, "settings.json"),
      },
    ),
  );

/** A `-p` session asks for no trust, and goes without a project's plugins and its agents' hooks. */
function isTrusted({ config }: ClaudePaths, disk: Disk, folders: readonly string[]): boolean {
  return [join(config, ".claude.json"), `${config}.json`].some((file) => {
    const projects = objectOf(disk.object(file).projects);
    return folders.some((folder) => objectOf(projects[folder]).hasTrustDialogAccepted);
  });
}

import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/open";
import { foldersWithSettings, lastInstallAction, settingsVersionsIn } from "@/db/queries/settings";
import { projectsToWatch } from "@/db/queries/watch";
import { cursorStore } from "@/db/writes/cursors";
import { unique } from "@/domain/collections";
import type { HookFile } from "@/domain/hooks/hook";
import { isRecorderEntry } from "@/domain/hooks/hook";
import { keyOfFile, latestOf, type SettingsChange, type SettingsVersion } from "@/domain/hooks/settings";
import { askClient } from "@/lib/claude/doctor/verdicts";
import { inspectHookFile } from "@/lib/claude/hook-code/inspect";
import type { ClaudePaths } from "@/lib/claude/paths";
import { createDisk, type Disk } from "@/lib/claude/settings/disk";
import { settingsFile } from "@/lib/claude/settings/edit";
import {
  type Ledger,
  ledgerFile,
  missingScripts,
  readLedger,
  switchOf,
} from "@/lib/claude/settings/installed";
import { installedPlugins, type Plugin } from "@/lib/claude/settings/plugins";
import { hasTap } from "@/lib/claude/settings/shell-prefix";
import { commonFiles, commonSettings, projectFiles, projectSettings } from "@/lib/claude/settings/sources";
import type { ConfigDirs } from "@/lib/ingest/config-dirs";
import type { Batch, Log } from "@/lib/ingest/log";
import { redact } from "@/lib/ingest/redact";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";
import { locate } from "@/lib/platform/worktree";

/** A project's folder or, with null, what one config dir lays down for every project. */
interface Place {
  folder: string | null;
  /** The config dirs that have a say there. */
  dirs: ClaudePaths[];
}

type State = Omit<SettingsChange, "seenAt">;

/** What one config dir has installed. */
interface Install {
  claude: ClaudePaths;
  ledger: Ledger;
  plugins: Plugin[];
  missing: string[];
}

/** File times are coarse: a file this fresh could change again and keep its stamp. */
const FRESH_MS = 50;

const keyOfPlace = ({ folder, dirs }: Place) => JSON.stringify([folder, ...dirs.map(({ config }) => config)]);

/** Of a project's files, those that are the project's under every config dir. */
function filesOf({ folder }: Place, installs: readonly Install[], disk: Disk): HookFile[] {
  const files = installs.flatMap(({ claude, plugins }) =>
    folder === null ? commonFiles(claude, plugins, disk) : projectFiles(claude, plugins, disk, folder),
  );
  const isUsers = ({ file, plugin }: HookFile) =>
    folder !== null && !plugin && installs.some(({ claude }) => file === settingsFile(claude, "user", ""));
  return files.filter((file) => !isUsers(file));
}

/** The client's word on the settings, which `filesOf` then finds. It is asked outside the log's lock. */
function askAbout({ folder, dirs: [claude] }: Place, env: Env): void {
  if (!claude) return;
  const origins =
    folder === null
      ? commonSettings(claude, createDisk())
      : unique([folder, locate(folder, env.HOME).repository]).flatMap((root) =>
          projectSettings(claude, root),
        );
  askClient({ claude, env }, origins);
}

const installOf = (claude: ClaudePaths, disk: Disk): Install => ({
  claude,
  ledger: readLedger({ claude }),
  plugins: installedPlugins(claude, disk),
  missing: missingScripts(claude),
});

/** The config dir that put our hooks in a file. Without a ledger, their command still names its scripts. */
const installerOf = ({ file, hooks }: HookFile, installs: readonly Install[]) =>
  installs.find(({ ledger }) => ledger[file]) ??
  installs.find(({ claude }) =>
    hooks.some(({ ours, command }) => ours && command?.includes(claude.scripts)),
  ) ??
  installs[0];

/** Logs each change to what settings and plugins say about hooks. While nothing changes, it only stats. */
export function settingsSource(db: Db, configDirs: ConfigDirs, env: Env) {
  const cursors = cursorStore(db);
  const looks = new Map<string, { files: string[]; stamp: string }>();

  function projectsToScan(
    dirs: ClaudePaths[],
    only: readonly string[] | undefined,
    folders: readonly string[],
  ) {
    const projects = projectsToWatch(db, only).flatMap(({ project }) => project ?? []);
    if (only) return projects;
    const asked = folders.flatMap((folder) => [folder, locate(folder, env.HOME).worktree]);
    const installedIn = dirs.flatMap((claude) =>
      Object.keys(readLedger({ claude }))
        .filter((file) => file !== settingsFile(claude, "user", ""))
        .map((file) => dirname(dirname(file))),
    );
    const logged = foldersWithSettings(db).map(({ folder }) => folder);
    return unique([...projects, ...asked, ...installedIn, ...logged]);
  }

  function installState({ file, hooks }: HookFile, install: Install, before?: SettingsVersion) {
    const { claude, ledger, missing } = install;
    const own = unique(hooks.filter(isRecorderEntry).map(({ event }) => event));
    const files = Object.keys(ledger);
    // The ledger goes with the scripts' folder. Hooks that merely came with a checkout were never installed.
    const wasInstalled = () => {
      const action = lastInstallAction(db, file);
      return action ? action === "install" : before?.installed !== undefined;
    };
    const installed =
      ledger[file]?.events ?? (!files.length && own.length && wasInstalled() ? own : undefined);
    if (!installed) return {};
    const teller = [settingsFile(claude, "user", ""), ...files].find((one) => ledger[one] && statOf(one));
    return { installed, ...(missing.length > 0 && file === (teller ?? file) && { missingScripts: missing }) };
  }

  /** Returns the paths that it tried. */
  function scanPlace(batch: Batch, place: Place, installs: readonly Install[], seenAt: number): string[] {
    const { folder } = place;
    const config = place.dirs[0]?.config ?? "";
    const scanned = settingsVersionsIn(db, folder, config).filter(({ given }) => !given);
    const known = new Map(latestOf(scanned).map((version) => [keyOfFile(version), version]));
    const [first] = known.values();
    const worktree = first?.worktree ?? (folder === null ? config : locate(folder, env.HOME).worktree);
    // A place that has no hooks leaves nothing in the log to show that it was scanned.
    const mark = join(folder ?? config, folder ? ".claude" : "settings.json");
    const wasScanned = cursors.peek(mark) !== undefined;
    const disk = createDisk();
    const files = filesOf(place, installs, disk);
    const stateOf = (file: HookFile): State => ({
      ...file,
      folder,
      worktree,
      ...(env.HOME && { home: env.HOME }),
    });

    const states = new Map<string, State>();
    for (const [key, { source, plugin, file }] of known) {
      states.set(key, stateOf({ source, plugin, file, exists: false, hooks: [], faults: [] }));
    }
    // Nothing is left to record in a project that has been deleted.
    const isThere = folder === null || statOf(folder) !== undefined;
    const scriptsOf = new Map<string, string[]>();
    for (const found of files) {
      const { file, scripts } = inspectHookFile(found, { project: folder ?? undefined, home: env.HOME });
      const key = keyOfFile({ ...file, folder });
      scriptsOf.set(key, scripts);
      const install = isThere && !file.unread ? installerOf(file, installs) : undefined;
      states.set(key, {
        ...stateOf(file),
        ...(install && statOf(switchOf(install.claude, "guard")) && hasTap(file.file) && { guard: true }),
        // The root of the repository answers for what is installed in its file.
        ...(install && !file.since && installState(file, install, known.get(key))),
      });
    }
    // Among several config dirs, one with no hooks is logged too, or its sessions would be given another's.
    const isNews = (state: State) =>
      saysAnything(state) || (state.file === join(config, "settings.json") && configDirs.all().length > 1);
    for (const [key, state] of states) {
      const before = known.get(key);
      const appeared = before ? before.appeared : wasScanned;
      const next = redact({ ...state, ...(appeared && { appeared }) });
      if (before || isNews(state)) logIfChanged(batch, next, before, seenAt, scriptsOf.get(key));
    }
    if (!wasScanned) cursors.save({ path: mark, stamp: "", offset: 0, tail: "", memory: {} });
    return [...files.map(({ file }) => file), ...disk.tried, ...[...scriptsOf.values()].flat()];
  }

  return async function scanSettings(log: Log, only?: readonly string[], folders: readonly string[] = []) {
    const dirs = configDirs.all();
    const shared = dirs.map(
      (claude) =>
        stampOf([ledgerFile(claude), switchOf(claude, "guard"), claude.verdicts]) +
        missingScripts(claude).join(),
    );
    const places: Place[] = [
      ...dirs.map((claude) => ({ folder: null, dirs: [claude] })),
      ...projectsToScan(dirs, only, folders).map((folder) => ({ folder, dirs })),
    ];
    const queue = places.flatMap((place) => {
      const look = looks.get(keyOfPlace(place));
      const stamp = `${shared}${place.folder !== null && !statOf(place.folder)}${stampOf(look?.files ?? [])}`;
      return stamp === look?.stamp ? [] : { place, stamp };
    });

    // Only a hook's environment has this, and a session may be waiting for the hook.
    if (!env.CLAUDE_PROJECT_DIR) for (const { place } of queue) askAbout(place, env);

    const seenAt = Date.now();
    while (queue.length > 0) {
      await log.write((batch) => {
        const lists = createDisk();
        const installs = dirs.map((claude) => installOf(claude, lists));
        do {
          const { place, stamp } = queue.shift() as (typeof queue)[number];
          const theirs = installs.filter(({ claude }) => place.dirs.includes(claude));
          const files = unique([...lists.tried, ...scanPlace(batch, place, theirs, seenAt)]);
          batch.afterCommit(() => looks.set(keyOfPlace(place), { files, stamp }));
        } while (queue.length > 0 && !batch.isFull());
      });
    }
  };
}

const stampOf = (files: readonly string[]) =>
  files
    .map(statOf)
    .map((stats) => {
      if (!stats) return "-";
      const isFresh = Math.abs(Date.now() - stats.ctimeMs) < FRESH_MS;
      return `${stats.ino}:${stats.size}:${stats.ctimeMs}:${isFresh && performance.now()}`;
    })
    .join();

const saysAnything = (state: State) =>
  state.hooks.length + state.faults.length > 0 ||
  (state.installed ??
    state.guard ??
    state.disableAllHooks ??
    state.allowManagedHooksOnly ??
    state.enabledPlugins) !== undefined;

function logIfChanged(
  batch: Batch,
  state: State,
  before: SettingsVersion | undefined,
  seenAt: number,
  scripts: readonly string[] = [],
): void {
  // `home` is that of whoever looked, and no part of the file.
  const isSame =
    before &&
    isDeepStrictEqual(
      { ...state, ...(before.home && { home: before.home }), seenAt: before.seenAt, event: before.event },
      before,
    );
  if (isSame) return;
  // The file's own time says since when, unless the change was elsewhere or the file was moved here.
  const since = before?.event.at.getTime() ?? 0;
  const ofFile = Math.floor(statOf(state.file)?.mtimeMs ?? seenAt);
  const ofScripts = scripts.map((script) => Math.floor(statOf(script)?.mtimeMs ?? 0));
  const written = ofFile > since ? ofFile : Math.max(0, ...ofScripts);
  const isOwnTime = written > since && written < seenAt && !state.missingScripts;
  const at = new Date(isOwnTime ? written : seenAt);
  batch.found(null, { kind: "settings.change", data: { ...state, seenAt } }, { at });
}

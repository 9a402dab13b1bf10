import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/open";
import { foldersWithSettings, lastInstallAction, settingsVersionsIn } from "@/db/queries/settings";
import { projectsToWatch } from "@/db/queries/watch";
import { unique } from "@/domain/collections";
import type { HookFile, HookOrigin } from "@/domain/hooks/hook";
import { keyOfFile, latestOf, type SettingsChange, type SettingsVersion } from "@/domain/hooks/settings";
import type { ClaudePaths } from "@/lib/claude/paths";
import { settingsFile } from "@/lib/claude/settings/edit";
import { readHookFile } from "@/lib/claude/settings/hook-file";
import {
  type Ledger,
  ledgerFile,
  missingScripts,
  readLedger,
  switchOf,
} from "@/lib/claude/settings/installed";
import { commonSettings, projectSettings } from "@/lib/claude/settings/inventory";
import { installedPlugins, type Plugin, pluginList, readPlugin } from "@/lib/claude/settings/plugins";
import { hasTap } from "@/lib/claude/settings/shell-prefix";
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

function settingsOf({ folder, dirs }: Place): HookOrigin[] {
  const [first = [], ...others] = dirs.map((claude) =>
    folder === null ? commonSettings(claude) : projectSettings(claude, folder),
  );
  return first.filter(({ file }) => others.every((origins) => origins.some((one) => one.file === file)));
}

const installOf = (claude: ClaudePaths): Install => ({
  claude,
  ledger: readLedger({ claude }),
  plugins: installedPlugins(claude),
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
    const own = unique(hooks.flatMap(({ ours, event }) => (ours ? event : [])));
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

  /** Returns the files that it read. */
  function scanPlace(batch: Batch, place: Place, installs: readonly Install[], seenAt: number): string[] {
    const { folder } = place;
    const config = place.dirs[0]?.config ?? "";
    const known = new Map(latestOf(settingsVersionsIn(db, folder, config)).map((v) => [keyOfFile(v), v]));
    const [first] = known.values();
    const worktree = first?.worktree ?? (folder === null ? config : locate(folder, env.HOME).worktree);
    const files = [
      ...settingsOf(place).map((origin) => readHookFile(origin)),
      ...installs
        .flatMap(({ plugins }) => plugins)
        .filter(({ project }) => project === folder)
        .flatMap(readPlugin),
    ];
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
    for (const file of files) {
      const key = keyOfFile({ ...file, folder });
      const install = isThere ? installerOf(file, installs) : undefined;
      states.set(key, {
        ...stateOf(file),
        ...(install && statOf(switchOf(install.claude, "guard")) && hasTap(file.file) && { guard: true }),
        ...(install && installState(file, install, known.get(key))),
      });
    }
    for (const [key, state] of states) logIfChanged(batch, redact(state), known.get(key), seenAt);
    return files.map(({ file }) => file);
  }

  return async function scanSettings(log: Log, only?: readonly string[], folders: readonly string[] = []) {
    const dirs = configDirs.all();
    const shared = dirs.map(
      (claude) =>
        stampOf([ledgerFile(claude), pluginList(claude), switchOf(claude, "guard")]) +
        missingScripts(claude).join(),
    );
    const places: Place[] = [
      ...dirs.map((claude) => ({ folder: null, dirs: [claude] })),
      ...projectsToScan(dirs, only, folders).map((folder) => ({ folder, dirs })),
    ];
    const queue = places.flatMap((place) => {
      const look = looks.get(keyOfPlace(place));
      const files = unique([...settingsOf(place).map(({ file }) => file), ...(look?.files ?? [])]);
      const stamp = `${shared}${place.folder !== null && !statOf(place.folder)}${stampOf(files)}`;
      return stamp === look?.stamp ? [] : { place, stamp };
    });

    const seenAt = Date.now();
    while (queue.length > 0) {
      await log.write((batch) => {
        const installs = dirs.map(installOf);
        do {
          const { place, stamp } = queue.shift() as (typeof queue)[number];
          const theirs = installs.filter(({ claude }) => place.dirs.includes(claude));
          const files = scanPlace(batch, place, theirs, seenAt);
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

function logIfChanged(batch: Batch, state: State, before: SettingsVersion | undefined, seenAt: number): void {
  // `home` is that of whoever looked, and no part of the file.
  const isSame = before
    ? isDeepStrictEqual(
        { ...state, ...(before.home && { home: before.home }), seenAt: before.seenAt, event: before.event },
        before,
      )
    : !saysAnything(state);
  if (isSame) return;
  // The file's own time says since when, unless the change was elsewhere or the file was moved here.
  const written = Math.floor(statOf(state.file)?.mtimeMs ?? seenAt);
  const isOwnTime = written > (before?.event.at.getTime() ?? 0) && written < seenAt && !state.missingScripts;
  const at = new Date(isOwnTime ? written : seenAt);
  batch.found(null, { kind: "settings.change", data: { ...state, seenAt } }, { at });
}

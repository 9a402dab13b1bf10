import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/open";
import { foldersWithSettings, lastInstallAction, settingsVersionsIn } from "@/db/queries/settings";
import { projectsToWatch } from "@/db/queries/watch";
import { statOf } from "@/lib/claude/files";
import { readHookFile } from "@/lib/claude/hook-file";
import { commonSettings, projectSettings } from "@/lib/claude/hook-inventory";
import { installedPlugins, type Plugin, pluginList, readPlugin } from "@/lib/claude/hook-plugins";
import { type Ledger, ledgerFile, missingScripts, readLedger, switchOf } from "@/lib/claude/installed";
import type { ClaudePaths, Env } from "@/lib/claude/paths";
import { settingsFile } from "@/lib/claude/settings";
import { hasTap } from "@/lib/claude/shell-prefix";
import { locate } from "@/lib/claude/worktree";
import type { HookFile } from "@/lib/events/hook";
import { keyOfFile, latestOf, type SettingsChange, type SettingsVersion } from "@/lib/events/settings";
import type { Batch, Journal } from "@/lib/ingest/journal";
import { redact } from "@/lib/ingest/redact";
import { unique } from "@/lib/text/group";

/** A project's folder, or null for what applies to every project. */
type Place = string | null;
type State = Omit<SettingsChange, "seenAt">;

interface Install {
  ledger: Ledger;
  plugins: Plugin[];
  missing: string[];
}

/** File times are coarse: a file this fresh could change again and keep its stamp. */
const FRESH_MS = 50;

/** Logs each change to what settings and plugins say about hooks. While nothing changes, it only stats. */
export function settingsSource(db: Db, claude: ClaudePaths, env: Env) {
  const looks = new Map<Place, { files: string[]; stamp: string }>();
  const settingsOf = (place: Place) =>
    place === null ? commonSettings(claude) : projectSettings(claude, place);

  function placesToScan(only: readonly string[] | undefined, folders: readonly string[]): Place[] {
    const projects = projectsToWatch(db, only).flatMap(({ project }) => project ?? []);
    const asked = folders.flatMap((folder) => [folder, locate(folder, env.HOME).worktree]);
    if (only) return unique([null, ...projects]);
    const installedIn = Object.keys(readLedger({ claude }))
      .filter((file) => file !== settingsFile(claude, "user", ""))
      .map((file) => dirname(dirname(file)));
    const logged = foldersWithSettings(db).map(({ folder }) => folder);
    return unique([null, ...projects, ...asked, ...installedIn, ...logged]);
  }

  function installState({ file, hooks }: HookFile, { ledger, missing }: Install, before?: SettingsVersion) {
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
  function scanPlace(batch: Batch, folder: Place, install: Install, seenAt: number): string[] {
    const known = new Map(
      latestOf(settingsVersionsIn(db, folder, claude.config)).map((v) => [keyOfFile(v), v]),
    );
    const [first] = known.values();
    const worktree = first?.worktree ?? (folder === null ? claude.config : locate(folder, env.HOME).worktree);
    const files = [
      ...settingsOf(folder).map((origin) => readHookFile(origin)),
      ...install.plugins.filter(({ project }) => project === folder).flatMap(readPlugin),
    ];
    const stateOf = (file: HookFile): State => ({
      ...file,
      folder,
      worktree,
      ...(env.HOME && { home: env.HOME }),
      ...(statOf(switchOf(claude, "guard")) && hasTap(file.file) && { guard: true }),
    });

    const states = new Map<string, State>();
    for (const [key, { source, plugin, file }] of known) {
      states.set(key, stateOf({ source, plugin, file, exists: false, hooks: [], faults: [] }));
    }
    // Nothing is left to record in a project that has been deleted.
    const isThere = folder === null || statOf(folder) !== undefined;
    for (const file of files) {
      const key = keyOfFile({ ...file, folder });
      states.set(key, { ...stateOf(file), ...(isThere && installState(file, install, known.get(key))) });
    }
    for (const [key, state] of states) logIfChanged(batch, redact(state), known.get(key), seenAt);
    return files.map(({ file }) => file);
  }

  return async function scanSettings(
    journal: Journal,
    only?: readonly string[],
    folders: readonly string[] = [],
  ) {
    const shared =
      stampOf([ledgerFile(claude), pluginList(claude), switchOf(claude, "guard")]) +
      missingScripts(claude).join();
    const queue = placesToScan(only, folders).flatMap((place) => {
      const look = looks.get(place);
      const files = unique([...settingsOf(place).map(({ file }) => file), ...(look?.files ?? [])]);
      const stamp = `${shared}${place !== null && !statOf(place)}${stampOf(files)}`;
      return stamp === look?.stamp ? [] : { place, stamp };
    });

    const seenAt = Date.now();
    while (queue.length > 0) {
      await journal.write((batch) => {
        const install = {
          ledger: readLedger({ claude }),
          plugins: installedPlugins(claude),
          missing: missingScripts(claude),
        };
        do {
          const { place, stamp } = queue.shift() as (typeof queue)[number];
          const files = scanPlace(batch, place, install, seenAt);
          batch.afterCommit(() => looks.set(place, { files, stamp }));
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
  const isSame = before
    ? isDeepStrictEqual({ ...state, seenAt: before.seenAt, event: before.event }, before)
    : !saysAnything(state);
  if (isSame) return;
  // The file's own time says since when, unless the change was elsewhere or the file was moved here.
  const written = Math.floor(statOf(state.file)?.mtimeMs ?? seenAt);
  const isOwnTime = written > (before?.event.at.getTime() ?? 0) && written < seenAt && !state.missingScripts;
  const at = new Date(isOwnTime ? written : seenAt);
  batch.found(null, { kind: "settings.change", data: { ...state, seenAt } }, { at });
}

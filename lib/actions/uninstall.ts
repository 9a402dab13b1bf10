import { existsSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readLedger } from "@/lib/claude/installed";
import { readProcess } from "@/lib/claude/processes";
import { withoutOwnHooks } from "@/lib/claude/settings";
import { readSettings, replaceSettings } from "@/lib/claude/settings-file";
import { hasTap, withoutTap } from "@/lib/claude/shell-prefix";
import type { HomePaths } from "@/lib/home/paths";
import { spoolFact } from "@/lib/home/spool";
import { TAP_FILE } from "@/lib/home/tap-files";
import { deleteFromTrash, listTrash } from "@/lib/home/trash";
import { Refusal } from "@/lib/text/refusal";
import type { Places } from "./context";
import { hasOwnHooks } from "./install";
import { removeCommands } from "./install-commands";
import { backupName, knownSettingsFiles } from "./install-ledger";
import { scriptNames } from "./install-scripts";

/** Takes our hooks out of every settings file that has them, and returns those files. */
export async function uninstall(
  places: Places,
  { purge = false, project = process.cwd() }: { purge?: boolean; project?: string },
): Promise<string[]> {
  if (purge) refuseWhileServing(places.home);
  const ledger = readLedger(places);
  const files = knownSettingsFiles(places, [project]).filter((file) => hasOwnHooks(file) || hasTap(file));
  const plan = (file: string) => {
    const settings = readSettings(file);
    const blanks = ledger[file]?.blanks ?? {};
    return { settings, rest: withoutOwnHooks({ file, text: withoutTap(settings, blanks) }, blanks) };
  };
  // A file that is refused must be met before any other has changed.
  files.forEach(plan);

  const cleaned: string[] = [];
  for (const file of files) {
    // Planned afresh, since two of the names may lead to one file.
    const { settings, rest } = plan(file);
    if (rest === settings.text) continue;
    replaceSettings(settings, rest);
    cleaned.push(file);
  }
  // tap.sh stays, passing everything through: a session that is running still starts each command with it.
  removeFrom(places.claude.scripts, scriptNames);
  removeCommands(places).forEach(removeIfEmpty);
  for (const file of cleaned) if (ledger[file]?.madeFolder) removeIfEmpty(dirname(file));

  if (purge) await purgeData(places.home);
  else for (const path of cleaned) logRemoval(places.home, path);
  return cleaned;
}

function logRemoval(home: HomePaths, path: string): void {
  const summary = `Removed the recorder from ${path}`;
  try {
    spoolFact(home, null, { kind: "action", data: { action: "uninstall", summary, path } });
  } catch {
    // A full or broken data folder is a reason to uninstall, and must not make it look as if that failed.
  }
}

function refuseWhileServing(home: HomePaths): void {
  const pid = existsSync(home.console) ? Number.parseInt(readFileSync(home.console, "utf8"), 10) : 0;
  // A console that was killed leaves its file behind, and its pid may since have gone to another program.
  if (pid > 0 && /hookscope|next-server/.test(readProcess(pid)?.args.join(" ") ?? "")) {
    throw new Refusal(`The console (process ${pid}) is using the data. Stop it, then try again.`);
  }
}

/** By name, never as a tree: `HOOKSCOPE_HOME` may hold other things, even a `backups` of its own. */
async function purgeData(home: HomePaths): Promise<void> {
  const { root, spool, tap, trash, backups, ...files } = home;
  for (const item of await listTrash(home)) await deleteFromTrash(home, item);
  removeMatching(trash, /^[\da-f]{12}\.json$/);
  removeMatching(spool, /^\d+(\.\d+)?$/);
  removeMatching(tap, TAP_FILE);
  removeMatching(backups, backupName);

  const names = Object.values(files).map((file) => basename(file));
  const sqliteCompanions = names.flatMap((name) =>
    ["-wal", "-shm", "-journal", ".damaged", ".lock"].map((ending) => name + ending),
  );
  removeFrom(root, [...names, ...sqliteCompanions]);
}

function removeMatching(folder: string, pattern: RegExp): void {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  removeFrom(
    folder,
    names.filter((name) => pattern.test(name)),
  );
}

function removeFrom(folder: string, names: readonly string[]): void {
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true });
  removeIfEmpty(folder);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something that is not ours, or is gone already.
  }
}

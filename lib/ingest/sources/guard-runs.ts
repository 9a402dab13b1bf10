import { join } from "node:path";
import { guardFolder, holderOf, noteOf, tapPidOf } from "@/lib/home/guard-files";
import type { HomePaths } from "@/lib/home/paths";
import { entriesOf, statOf } from "@/lib/platform/files";
import { readProcess } from "@/lib/platform/processes";

/** A process's start is known only roughly. One that started later than this after a run has merely reused a pid. */
const START_MS = 60_000;

/** Whether the tap or the referee of a run under the loop guard is still there. */
export function isRunAlive(run: string): boolean {
  const touched = statOf(run)?.mtimeMs ?? Number.NaN;
  return [tapPidOf(run), Number(noteOf(run, "referee"))].some(
    (pid) => pid > 0 && Number(readProcess(pid)?.startedAt) < touched + START_MS,
  );
}

/** The state files at which a hook is having its turn. What it does to them may yet be undone. */
export function stateFilesInUse(home: HomePaths): string[] {
  const turns = guardFolder(home, "turns");
  return entriesOf(turns).flatMap(({ name }) => {
    const holder = holderOf(join(turns, name));
    return holder && isRunAlive(holder.run) ? holder.path : [];
  });
}

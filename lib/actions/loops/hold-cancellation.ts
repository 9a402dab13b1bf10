import { type FSWatcher, watch } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { TrashItem } from "@/domain/cleanup/leftover";
import { readLoopFile } from "@/lib/claude/loops/state";
import type { HomePaths } from "@/lib/home/paths";
import { getTrashItem } from "@/lib/home/trash";
import { lstatOf, moveIfFree, namesIn } from "@/lib/platform/async-files";
import { textOf } from "@/lib/platform/files";

/*
 * A plugin's Stop hook reads the state file, then writes it back with the counter moved, and takes no lock.
 * A hook that had read the file when the loop was cancelled would bring the loop back.
 */

export interface Cancellation {
  trashId: string;
  /** The counter at the time. */
  iteration: number | null;
}

/** Removes the next versions of a cancelled state file that wait beside it, so that the hook's `mv` fails. */
export async function removePendingRewrites({ path, storedAt }: TrashItem): Promise<void> {
  const withoutNumbers = (file: string) => textOf(file)?.replace(/\d+/g, "");
  const cancelled = withoutNumbers(storedAt);
  for (const name of await namesIn(dirname(path))) {
    const sibling = join(dirname(path), name);
    const isTemporary =
      sibling.startsWith(path) && /^[.-](te?mp\b|\d+(\.tmp)?$)/.test(sibling.slice(path.length));
    if (isTemporary && cancelled && withoutNumbers(sibling) === cancelled) {
      await rm(sibling, { force: true });
    }
  }
}

/** The client's default limit for a hook: by then, one that read the file has written it or been killed. */
const HOLD_MS = 600_000;
/** For file systems that report no changes. */
const POLL_MS = 200;
const EMPTY_COPY_MS = 1000;

/**
 * Removes the cancelled loop's state file whenever it comes back, until no hook can still be holding it or
 * it has left the trash. It never rejects, and keeps the process alive only if told to.
 */
export async function holdCancellation(
  home: HomePaths,
  { trashId, iteration }: Cancellation,
  { persistent = false } = {},
): Promise<void> {
  const item = await getTrashItem(home, trashId).catch(() => undefined);
  if (!item) return;

  let changed = Promise.resolve();
  let wake = () => {};
  const poll = setInterval(() => wake(), POLL_MS);
  if (!persistent) poll.unref();
  const watcher = watchFolder(dirname(item.path), (name) => name === basename(item.path) && wake());

  for (let until = performance.now() + HOLD_MS; performance.now() < until; await changed) {
    // Armed before the look, so that a write during the look is not missed.
    changed = new Promise((resolve) => {
      wake = resolve;
    });
    const outcome = await removeIfBack(item, iteration).catch(() => "absent");
    if (outcome === "released") break;
    // The hook blocked once more, so another Stop has followed, which may have read the file in its turn.
    if (outcome === "removed") until = performance.now() + HOLD_MS;
  }
  clearInterval(poll);
  watcher?.close();
}

function watchFolder(folder: string, listener: (name: string | null) => void): FSWatcher | undefined {
  try {
    return watch(folder, { persistent: false }, (_, name) => listener(name)).on("error", () => {});
  } catch {
    return undefined; // The folder is gone or the system is out of watches, which leaves the poll.
  }
}

async function removeIfBack({ id, path, storedAt, loopId }: TrashItem, cancelledAt: number | null) {
  const text = textOf(path);
  const state = readLoopFile(path);
  const present = await lstatOf(path);
  // Looked at last, so that a file that a restore has brought back, or is bringing back, is seen as that.
  const stored = await lstatOf(storedAt);
  if (!stored) return "released";
  if (!state || !present || present.ino === stored.ino) return "absent";
  // A hook that found nothing left to copy puts an empty file there. A new loop's would have been filled by now.
  const isEmptyCopy = text === "" && Date.now() - present.mtimeMs > EMPTY_COPY_MS;
  if (state.loopId !== loopId && !isEmptyCopy) return "absent";
  // A hook only counts up. The same loop at its first iteration is one that somebody has started anew.
  if (state.iteration !== null && state.iteration <= 1 && state.iteration < (cancelledAt ?? 0))
    return "released";

  // A new loop may take the path at any moment, so the file is taken first and checked afterwards.
  const taken = join(dirname(path), `.hookscope-${id}.${process.pid}`);
  await rename(path, taken);
  if (textOf(taken) !== text) await moveIfFree(taken, path);
  await rm(taken, { force: true });
  return "removed";
}

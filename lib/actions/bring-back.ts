import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LOCK_POLL_MS, openLock } from "@/db/lock";
import { isOwnLoopFile } from "@/lib/claude/loop-state";
import { folderFault, ownFiles } from "@/lib/claude/session-folder";
import { leftoverNouns, type TrashItem } from "@/lib/events/leftover";
import type { HomePaths } from "@/lib/home/paths";
import { isBeingReaped } from "@/lib/home/reaping";
import { deleteFromTrash, listTrash, takeFromTrash } from "@/lib/home/trash";
import { isOurFolder, moveIfFree, namesIn } from "@/lib/home/trash-files";
import { logAction } from "./reap-log";

/** Takes a resumed session's folder and our own loop's state out of the trash. It opens no database. */
export async function bringBack(home: HomePaths, sessionId: string): Promise<void> {
  await waitForReaper(home, sessionId);
  for (const item of await listTrash(home)) {
    if (item.sessionId !== sessionId || !comesBack(item)) continue;
    if ((await takeFromTrash(home, item)) || (await mergeFolder(home, item))) {
      logAction(home, "restore", `Restored the ${leftoverNouns[item.kind]} ${item.path} on resume`, item);
    }
  }
}

async function waitForReaper(home: HomePaths, sessionId: string): Promise<void> {
  if (!isBeingReaped(home, sessionId)) return;
  const lock = openLock(home.reaperLock);
  while (isBeingReaped(home, sessionId)) {
    // The lock is free only if the reaper has died.
    if (lock.tryAcquire()) return lock.release();
    await sleep(LOCK_POLL_MS);
  }
}

/** Only what was reaped has a `lastEventAt`: a cancelled loop stays cancelled. */
const comesBack = ({ kind, path, lastEventAt, halfDeleted }: TrashItem) =>
  !halfDeleted &&
  lastEventAt !== undefined &&
  (kind === "session-folder" ? !folderFault(dirname(path)) : kind === "loop-state" && isOwnLoopFile(path));

/** Hooks run side by side, so another may have made the folder anew. Whatever would overwrite stays in the trash. */
async function mergeFolder(home: HomePaths, item: TrashItem): Promise<boolean> {
  if (item.kind !== "session-folder" || !(await isOurFolder(item.path))) return false;
  let moved = false;
  for (const name of await namesIn(item.storedAt)) {
    if (await moveIfFree(join(item.storedAt, name), join(item.path, name))) moved = true;
  }
  if ((await namesIn(item.storedAt)).every((name) => ownFiles.includes(name)))
    await deleteFromTrash(home, item);
  return moved;
}

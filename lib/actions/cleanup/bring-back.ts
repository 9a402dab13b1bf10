import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LOCK_POLL_MS, openLock } from "@/db/lock";
import { leftoverNouns, type TrashItem } from "@/domain/cleanup/leftover";
import { folderFault } from "@/lib/claude/sessions/folder";
import type { HomePaths } from "@/lib/home/paths";
import { isBeingReaped } from "@/lib/home/reaping";
import { listTrash } from "@/lib/home/trash";
import { isPausedLoop } from "./list-trash";
import { logAction } from "./log-action";
import { mergeBack } from "./merge-back";

/** Takes a resumed session's folder and paused loop out of the trash. It opens no database. */
export async function bringBack(home: HomePaths, sessionId: string): Promise<void> {
  await waitForReaper(home, sessionId);
  for (const item of await listTrash(home)) {
    if (item.sessionId !== sessionId || !comesBack(item)) continue;
    // Hooks run side by side, so another may have made the folder anew.
    if ((await mergeBack(home, item)).cameBack) {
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

const comesBack = (item: TrashItem) =>
  !item.halfDeleted &&
  (item.kind === "session-folder" ? !folderFault(dirname(item.path)) : isPausedLoop(item));

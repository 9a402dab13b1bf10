import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { codeOf, Refusal } from "@/domain/errors";
import { storageFaultOf } from "@/domain/storage-fault";

export const LOCK_POLL_MS = 4;
/** Only a rebuild holds the lock for more than a moment. */
const PATIENCE_MS = 60_000;

/**
 * A lock that dies with its process, even on SIGKILL. Node has no flock, but SQLite takes the system's
 * lock on a file for as long as a transaction is open.
 */
export function openLock(path: string, patienceMs = PATIENCE_MS) {
  const file = new Database(path, { timeout: 0 });

  function tryAcquire(): boolean {
    try {
      if (file.inTransaction) return false;
      file.exec("pragma journal_mode = memory; begin immediate");
      return true;
    } catch (error) {
      if (codeOf(error) === "SQLITE_BUSY") return false;
      // The file holds nothing, and what has been put in it must not pass for damage to the database.
      if (storageFaultOf(error) === "damaged") throw new Refusal(`${path} is not a lock file. Delete it.`);
      throw error;
    }
  }

  const release = () => void file.exec("rollback");

  return {
    tryAcquire,
    release,
    async hold<Result>(work: () => Result | Promise<Result>): Promise<Result> {
      const deadline = performance.now() + patienceMs;
      while (!tryAcquire()) {
        if (performance.now() > deadline) {
          throw new Refusal(
            `Another hookscope process does not let go of ${path}. It is rebuilding, or has been suspended: wait for it, or end it. New events wait in the spool.`,
          );
        }
        await sleep(LOCK_POLL_MS);
      }
      try {
        return await work();
      } finally {
        release();
      }
    },
  };
}

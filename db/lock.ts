import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { codeOf } from "@/lib/text/refusal";

export const LOCK_POLL_MS = 4;

/**
 * A lock that dies with its process, even on SIGKILL. Node has no flock, but SQLite takes the system's
 * lock on a file for as long as a transaction is open.
 */
export function openLock(path: string) {
  const file = new Database(path, { timeout: 0 });

  function tryAcquire(): boolean {
    try {
      if (file.inTransaction) return false;
      file.exec("pragma journal_mode = memory; begin immediate");
      return true;
    } catch (error) {
      if (codeOf(error) === "SQLITE_BUSY") return false;
      throw error;
    }
  }

  const release = () => void file.exec("rollback");

  return {
    tryAcquire,
    release,
    async hold<Result>(work: () => Result): Promise<Result> {
      while (!tryAcquire()) await sleep(LOCK_POLL_MS);
      try {
        return work();
      } finally {
        release();
      }
    },
  };
}

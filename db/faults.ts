import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import { codeOf, messageOf, Refusal } from "@/domain/errors";
import { type StorageFault, storageFaultOf } from "@/domain/storage-fault";
import { describeUnbuilt } from "./sqlite-build";

const advice: Record<StorageFault, (path: string, error: unknown) => string> = {
  damaged: (path) =>
    `The database ${path} is damaged, and has been left as it is. Move it aside, with its -wal file if it has one, and hookscope will start a new one from the spool and your transcripts.`,
  locked: (path) =>
    `The database ${path} is locked by another program, such as a database browser. Close that program: new events wait in the spool.`,
  full: () => "The disk is full. Free some space, and recording resumes by itself.",
  unwritable: (path, error) =>
    `The database ${path} cannot be written (${messageOf(error)}). See that ${dirname(path)} is yours to write to and that its disk is not full, and recording resumes by itself.`,
};

/** Damage lies in some pages only. Whoever comes upon it leaves this file, so that nobody writes on. */
const damageMark = (path: string) => `${path}.damaged`;

const refusalOf = (fault: StorageFault, path: string, cause?: unknown) =>
  new Refusal(advice[fault](path, cause), { cause });

/** An error from using the database at `path` as a person should hear it. Damage is also marked. */
export function explain(error: unknown, path: string): unknown {
  const fault = error instanceof Refusal ? undefined : storageFaultOf(error);
  if (fault === "damaged") markDamaged(path);
  if (fault) return refusalOf(fault, path, error);
  if (codeOf(error) === "ERR_DLOPEN_FAILED" || messageOf(error).includes("bindings file")) {
    return new Refusal(describeUnbuilt(), { cause: error });
  }
  return error;
}

function markDamaged(path: string): void {
  try {
    writeFileSync(damageMark(path), "", { mode: 0o600 });
  } catch {
    // Where this cannot be written, neither can the database.
  }
}

/** Reads every page, and throws if one is damaged. */
export function checkPages(sqlite: Database.Database): void {
  if (sqlite.pragma("quick_check(1)", { simple: true }) !== "ok") {
    markDamaged(sqlite.name);
    throw refusalOf("damaged", sqlite.name);
  }
  rmSync(damageMark(sqlite.name), { force: true });
}

/** Checking this much takes a few milliseconds. A larger database is checked when there is cause. */
const SMALL_BYTES = 2_000_000;

export const isWorthChecking = (path: string) =>
  existsSync(damageMark(path)) || (statSync(path, { throwIfNoEntry: false })?.size ?? 0) < SMALL_BYTES;

/**
 * A process that still has a deleted database open keeps that one's WAL index alive, and a new database
 * must not share it. Under a lock, or two processes could each remove what the other has just made.
 */
export function clearRemains(path: string): void {
  const isOrphaned = () => existsSync(`${path}-shm`) && !existsSync(path);
  if (!isOrphaned()) return;
  const lock = new Database(`${path}.lock`);
  lock.exec("begin immediate");
  if (isOrphaned()) for (const part of ["wal", "shm"]) rmSync(`${path}-${part}`, { force: true });
  lock.close();
}

/** Watches over a database that has just been opened, for a process that keeps it open. */
export function watchOver({ name: path }: Database.Database) {
  const inode = () => statSync(path, { throwIfNoEntry: false })?.ino;
  const opened = inode();
  const isGone = () => inode() !== opened;
  return {
    /** SQLite would go on writing to a file that has lost its name, where nobody will ever read it. */
    isGone,
    /** Why nothing may be written through this connection, if so. */
    fault(): Refusal | undefined {
      if (isGone()) return new Refusal(`The database ${path} has been removed or replaced. Run this again.`);
      return existsSync(damageMark(path)) ? refusalOf("damaged", path) : undefined;
    },
  };
}

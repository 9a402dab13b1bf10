import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { plain } from "@/domain/text/words";
import { checkPages, clearRemains, explain, isWorthChecking } from "./faults";
import { migrate, refuseNewer } from "./migrate";

export type Db = ReturnType<typeof openDb>;

export function openDb(path: string) {
  let sqlite: Database.Database | undefined;
  try {
    clearRemains(path);
    sqlite = new Database(path, { timeout: 10_000 });
    refuseNewer(sqlite);
    if (isWorthChecking(path)) checkPages(sqlite);
    migrate(sqlite);
    sqlite.pragma("journal_mode = WAL");
    sqlite.pragma("synchronous = NORMAL");
    // An import fills the default of 1,000 pages with every transaction, and each checkpoint waits for the disk.
    sqlite.pragma("wal_autocheckpoint = 4000");
    sqlite.function("plain", { deterministic: true }, plain);
    return drizzle(sqlite, { casing: "snake_case" });
  } catch (error) {
    sqlite?.close();
    throw explain(error, path);
  }
}

/** Throws what is wrong with a database, however large it is. It changes nothing in it. */
export function examineDb(path: string): void {
  const sqlite = openDb(path).$client;
  try {
    checkPages(sqlite);
    sqlite.exec("begin immediate; rollback");
  } catch (error) {
    throw explain(error, path);
  } finally {
    sqlite.close();
  }
}

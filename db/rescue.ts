import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { lastingTombstones, type Tombstone } from "./queries/retention";

/** The lasting tombstones of a database that may be refused as a whole, if that table can still be read. */
export function rescueTombstones(path: string): Tombstone[] {
  let sqlite: Database.Database | undefined;
  try {
    sqlite = new Database(path, { fileMustExist: true, readonly: true, timeout: 0 });
    return lastingTombstones(drizzle(sqlite, { casing: "snake_case" }));
  } catch {
    return [];
  } finally {
    sqlite?.close();
  }
}

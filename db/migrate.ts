import type { Database } from "better-sqlite3";
import { Refusal } from "@/lib/text/refusal";
import initial from "./migrations/0000_initial.sql?raw";
import search from "./migrations/search.sql?raw";

/** In order. A database's format, kept in `user_version`, is the number of these that it has had. */
const migrations = [`${initial}\n${search}`];

export function migrate(sqlite: Database): void {
  const format = () => Number(sqlite.pragma("user_version", { simple: true }));
  if (format() > migrations.length) {
    throw new Refusal(
      `${sqlite.name} was written by a newer hookscope (format ${format()}; this one reads up to ${migrations.length}). Upgrade hookscope.`,
    );
  }
  if (format() === migrations.length) return;

  // The format is read again under the lock, since another process may be migrating too.
  sqlite
    .transaction(() => {
      for (const migration of migrations.slice(format())) sqlite.exec(migration);
      sqlite.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

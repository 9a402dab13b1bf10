import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { codeOf, messageOf, Refusal } from "@/domain/errors";
import { migrations } from "./migration-list";

export { migrations };

/** Returns the format. A console that is running asks again before it writes, since another may have migrated. */
export function refuseNewer(sqlite: Database.Database): number {
  const format = Number(sqlite.pragma("user_version", { simple: true }));
  if (format <= migrations.length) return format;
  throw new Refusal(
    `${sqlite.name} was written by a newer hookscope (format ${format}; this one reads up to ${migrations.length}). Upgrade hookscope.`,
  );
}

export function migrate(sqlite: Database.Database): void {
  const found = refuseNewer(sqlite);
  if (found === migrations.length) return;
  // These can be chosen only before the first table is made. Large pages import faster, and pruning frees disk by the other.
  if (found === 0) sqlite.exec("pragma page_size = 16384; pragma auto_vacuum = incremental");

  sqlite
    .transaction(() => {
      // Read again under the lock, since another process may be migrating too.
      const format = refuseNewer(sqlite);
      if (format > 0 && format < migrations.length) backUp(sqlite.name, format);
      for (const migration of migrations.slice(format)) sqlite.exec(migration);
      sqlite.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

/** By a second connection, so that the first keeps every writer out from the copy until the migration. */
function backUp(path: string, format: number): void {
  const backup = join(dirname(path), "backups", `hookscope.format-${format}.db`);
  const unfinished = `${backup}.part`;
  const reader = new Database(path, { readonly: true });
  try {
    mkdirSync(dirname(backup), { recursive: true, mode: 0o700 });
    writeFileSync(unfinished, "", { mode: 0o600 });
    try {
      reader.prepare("vacuum into ?").run(unfinished);
      renameSync(unfinished, backup);
    } finally {
      rmSync(unfinished, { force: true });
    }
  } catch (error) {
    if (codeOf(error) === "SQLITE_CORRUPT") throw error;
    throw new Refusal(
      `${path} needs a migration, and is left as it is because its backup failed (${messageOf(error)}). Make room for a copy of it in ${dirname(backup)}.`,
    );
  } finally {
    reader.close();
  }
}

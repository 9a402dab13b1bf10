import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";

/** Runs a statement behind the console's back, for a state that no input leads to. */
export function tamper(world, statement, ...values) {
  const db = new Database(join(world.env.HOOKSCOPE_HOME, "hookscope.db"));
  db.prepare(statement).run(...values);
  db.close();
}

/** Overwrites the first page of a table, as a bad sector would. */
export function damageTable(path, table) {
  const db = new Database(path);
  const page = db.prepare("select rootpage from sqlite_schema where name = ?").pluck().get(table);
  const size = db.pragma("page_size", { simple: true });
  db.pragma("wal_checkpoint(truncate)");
  db.close();
  const file = openSync(path, "r+");
  writeSync(file, Buffer.alloc(size, 0xab), 0, size, (page - 1) * size);
  closeSync(file);
}

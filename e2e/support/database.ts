import { join } from "node:path";
import Database from "better-sqlite3";

/** Runs a statement behind the console's back, for a state that no input leads to. */
export function tamper(world, statement, ...values) {
  const db = new Database(join(world.env.HOOKSCOPE_HOME, "hookscope.db"));
  db.prepare(statement).run(...values);
  db.close();
}

import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** How far each transcript has been read, and the stamps of task lists, env files and mutes. Losing a row costs only a second reading. */
export const cursors = sqliteTable("cursors", {
  path: text().primaryKey(),
  offset: integer().notNull(),
  /** The file's size and modification time when it had nothing more to read. */
  stamp: text().notNull(),
  /** A hash of the bytes before `offset`: a file that no longer has them was replaced. */
  tail: text().notNull(),
  /** What the reader must remember of earlier rows. */
  memory: text({ mode: "json" }).notNull(),
});

import { primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Every working directory of each session: plugins keep their state relative to it. */
export const folders = sqliteTable(
  "folders",
  { sessionId: text().notNull(), path: text().notNull() },
  (table) => [primaryKey({ columns: [table.sessionId, table.path] })],
);

import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The client processes that have held each session. */
export const processes = sqliteTable(
  "processes",
  {
    sessionId: text().notNull(),
    pid: integer().notNull(),
    start: text().notNull(),
    host: text().notNull(),
    namespace: text().notNull(),
    heldAt: integer({ mode: "timestamp_ms" }).notNull(),
    /** When it sent SessionEnd. It may live on with another session, as after `/clear`. */
    releasedAt: integer({ mode: "timestamp_ms" }),
  },
  (table) => [primaryKey({ columns: [table.sessionId, table.pid, table.start] })],
);

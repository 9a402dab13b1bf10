import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What has been taken out of the log, and must not come back from the sources. No rebuild touches it. */
export const tombstones = sqliteTable(
  "tombstones",
  {
    /** A session's id, or `list/NAME` for a shared task list. */
    id: text().primaryKey(),
    /** What happened up to this time is not logged again. */
    until: integer({ mode: "timestamp_ms" }).notNull(),
    /** Nor is anything later. */
    forgotten: integer({ mode: "boolean" }).notNull(),
    /** Set while the session's observations up to this `seq` are still being removed. */
    erasing: integer(),
  },
  (table) => [index("tombstones_erasing").on(table.erasing).where(sql`erasing is not null`)],
);

/** The first `seq` of each hour in which something was logged. An observation's own time may be far older. */
export const arrivals = sqliteTable("arrivals", {
  hour: integer().primaryKey(),
  seq: integer().notNull(),
});

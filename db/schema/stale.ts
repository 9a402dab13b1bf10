import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Work trees with news that the rules have not seen. Stored, so that a killed drain forgets none. */
export const stale = sqliteTable("stale", {
  worktree: text().primaryKey(),
  /** False while the news is only of tool calls and replies, which can wait a moment. */
  urgent: integer({ mode: "boolean" }).notNull(),
  /** None of the news is about an earlier time. Null when any finding may have changed. */
  since: integer({ mode: "timestamp_ms" }),
});

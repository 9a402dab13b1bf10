import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Work trees with news that the detectors have not seen. Stored, so that a killed drain forgets none. */
export const stale = sqliteTable("stale", { worktree: text().primaryKey() });

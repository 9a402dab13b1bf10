import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Finds the `settings.change` events of a work tree, which have no session to be found by. */
export const settingsVersions = sqliteTable(
  "settings_versions",
  {
    eventId: integer().primaryKey(),
    worktree: text().notNull(),
    /** Null for a file that applies to every project. */
    folder: text(),
  },
  (table) => [
    index("settings_versions_worktree").on(table.worktree),
    index("settings_versions_folder").on(table.folder),
  ],
);

import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { loopStatuses } from "@/domain/loops/loop";

export const loops = sqliteTable(
  "loops",
  {
    id: text().primaryKey(),
    path: text().notNull(),
    folder: text().notNull(),
    worktree: text().notNull(),
    plugin: text().notNull(),
    declaredOwner: text(),
    owner: text(),
    prompt: text().notNull(),
    cue: text(),
    active: integer({ mode: "boolean" }).notNull(),
    iteration: integer(),
    maxIterations: integer(),
    completionPromise: text(),
    damage: text(),
    status: text({ enum: loopStatuses }).notNull(),
    startedAt: integer({ mode: "timestamp_ms" }).notNull(),
    inactiveSince: integer({ mode: "timestamp_ms" }),
    endedAt: integer({ mode: "timestamp_ms" }),
    endReason: text(),
  },
  (table) => [index("loops_worktree").on(table.worktree), index("loops_status").on(table.status)],
);

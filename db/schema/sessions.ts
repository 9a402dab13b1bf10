import { index, integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Goal } from "@/domain/hooks/goal";
import type { TimedLaunch } from "@/domain/sessions/launch";
import { activities, sessionStatuses } from "@/domain/sessions/session";

export const sessions = sqliteTable(
  "sessions",
  {
    id: text().primaryKey(),
    project: text(),
    worktree: text(),
    repository: text(),
    branch: text(),
    parentId: text(),
    clientVersion: text(),
    transcript: text(),
    launches: text({ mode: "json" }).$type<TimedLaunch[]>(),
    goals: text({ mode: "json" }).$type<Goal[]>(),
    /** The task list that it shares, where it does not have its own. */
    taskList: text(),

    title: text(),
    firstPrompt: text(),
    firstPromptAt: integer({ mode: "timestamp_ms" }),

    /** What the last scan of processes found. */
    status: text({ enum: sessionStatuses }).notNull(),
    activity: text({ enum: activities }).notNull(),
    activityAt: integer({ mode: "timestamp_ms" }),
    startedAt: integer({ mode: "timestamp_ms" }).notNull(),
    lastEventAt: integer({ mode: "timestamp_ms" }).notNull(),
    /** Its last SessionStart and its last SessionEnd. */
    openedAt: integer({ mode: "timestamp_ms" }),
    closedAt: integer({ mode: "timestamp_ms" }),

    eventCount: integer().notNull(),
    tokens: integer().notNull(),
    costUsd: real(),
  },
  (table) => [
    index("sessions_recent").on(table.lastEventAt, table.id),
    index("sessions_worktree").on(table.worktree, table.lastEventAt),
    index("sessions_project").on(table.project),
    index("sessions_parent").on(table.parentId),
    index("sessions_status").on(table.status),
    index("sessions_task_list").on(table.taskList),
  ],
);

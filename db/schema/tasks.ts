import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type Task, type TaskFault, taskStates, taskWriters } from "@/domain/sessions/task";

/** One row for each thing that a task file has held. */
export const taskVersions = sqliteTable(
  "task_versions",
  {
    id: text().primaryKey(),
    eventId: integer().notNull(),
    sessionId: text(),
    list: text().notNull(),
    path: text().notNull(),
    taskId: text().notNull(),
    writtenAt: integer({ mode: "timestamp_ms" }).notNull(),
    writer: text({ enum: taskWriters }).notNull(),
    writerSessionId: text(),
    intent: text({ enum: ["create", "update"] }),
    task: text({ mode: "json" }).$type<Task>(),
    fault: text({ mode: "json" }).$type<TaskFault>(),
    text: text(),
    state: text({ enum: taskStates }).notNull(),
    replacedBy: text(),
    removedAt: integer({ mode: "timestamp_ms" }),
    restoredAs: text(),
  },
  (table) => [
    index("task_versions_path").on(table.path, table.writtenAt),
    index("task_versions_list").on(table.list, table.state),
  ],
);

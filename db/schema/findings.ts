import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type Finding, findingStatuses } from "@/domain/findings/finding";

export const findings = sqliteTable(
  "findings",
  {
    id: text().primaryKey(),
    worktree: text().notNull(),
    kind: text().notNull(),
    status: text({ enum: findingStatuses }).notNull(),
    /** The status before dismissals and mutes. */
    detected: text({ enum: findingStatuses }).notNull(),
    firstAt: integer({ mode: "timestamp_ms" }).notNull(),
    lastAt: integer({ mode: "timestamp_ms" }).notNull(),
    /** The rest of it, whose shape depends on the kind. */
    body: text({ mode: "json" })
      .$type<Omit<Finding, "id" | "status" | "project" | "firstAt" | "lastAt">>()
      .notNull(),
  },
  (table) => [
    index("findings_rule").on(table.worktree, table.kind, table.lastAt),
    index("findings_open").on(table.worktree, table.kind, table.lastAt).where(sql`detected = 'open'`),
    index("findings_recent").on(table.lastAt, table.id),
    index("findings_status").on(table.status, table.lastAt),
  ],
);

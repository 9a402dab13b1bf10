import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { sources } from "@/domain/events/observation";

/** The log. Only retention removes from it; the projections can be rebuilt from it. */
export const observations = sqliteTable(
  "observations",
  {
    seq: integer().primaryKey({ autoIncrement: true }),
    /** Empty, not null, when there is no session: nulls are never equal in a unique index. */
    sessionId: text().notNull(),
    source: text({ enum: sources }).notNull(),
    position: text().notNull(),
    agentId: text(),
    at: integer({ mode: "timestamp_ms" }).notNull(),
    since: integer({ mode: "timestamp_ms" }),
    key: text(),
    kind: text().notNull(),
    data: text({ mode: "json" }).$type<Record<string, unknown>>().notNull(),
  },
  (table) => [uniqueIndex("observations_position").on(table.sessionId, table.source, table.position)],
);

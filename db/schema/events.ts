import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { openingWords } from "@/domain/loops/openings";

/** `isOpening` of domain/loops/openings.ts. SQLite uses a partial index only for a query that spells it the same. */
export const IS_OPENING = sql.raw(
  `(kind = 'UserPromptSubmit' and label like '/%' or kind = 'PreToolUse' and (tool = 'Skill' or tool in ('Bash', 'Write') and (${openingWords.map((word) => `label like '%${word}%'`).join(" or ")})))`,
);

export const events = sqliteTable(
  "events",
  {
    /** The `seq` of the first observation of it. */
    id: integer().primaryKey(),
    /** The `seq` of the last observation of it, by which a reader asks for all that is new or enriched. */
    revision: integer().notNull(),
    sessionId: text(),
    agentId: text(),
    at: integer({ mode: "timestamp_ms" }).notNull(),
    kind: text().notNull(),

    label: text().notNull(),
    tool: text(),
    toolUseId: text(),
    file: text(),
    failed: integer({ mode: "boolean" }).notNull(),
    durationMs: integer(),
    tokens: integer().notNull(),

    /** The observation that holds its data, so that a payload is stored once. */
    observation: integer().notNull(),
    /** Its data instead, when that is put together from several observations. */
    merged: text(),
    /** A bit for each source that has seen it. */
    seenBy: integer().notNull(),
    key: text(),
    /** What another source's observation must have in common with it, besides the time. */
    likeness: text(),
    since: integer({ mode: "timestamp_ms" }),
  },
  (table) => [
    index("events_session").on(table.sessionId, table.at),
    // The last two spare the rules a visit to every row of a long session.
    // Without the id it is not in the order that queries ask for, and SQLite walks all sessions' events instead.
    index("events_session_kind").on(
      table.sessionId,
      table.kind,
      table.at,
      table.id,
      table.tool,
      table.tokens,
    ),
    index("events_session_revision").on(table.sessionId, table.revision),
    index("events_kind").on(table.kind, table.at),
    index("events_opening").on(table.sessionId, table.at).where(IS_OPENING),
    index("events_time").on(table.at),
    index("events_key").on(table.sessionId, table.key).where(sql`key is not null`),
  ],
);

import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type HookScript, type HookTally, verdicts } from "@/domain/hooks/run";

const tallyKey = () => ({
  sessionId: text().notNull(),
  event: text().notNull(),
  hook: text().notNull(),
  via: text().notNull(),
  tool: text().notNull(),
  verdict: text({ enum: verdicts }).notNull(),
});

/** One row for each `hook.run` event, with its id. */
export const hookRuns = sqliteTable(
  "hook_runs",
  {
    id: integer().primaryKey(),
    ...tallyKey(),
    at: integer({ mode: "timestamp_ms" }).notNull(),
    durationMs: integer(),
  },
  (table) => [index("hook_runs_tally").on(table.sessionId, table.event, table.hook, table.verdict, table.at)],
);

/** The sums of `hook_runs`, so that nobody who asks about a hook reads every run. */
export const hookTallies = sqliteTable(
  "hook_tallies",
  {
    ...tallyKey(),
    runs: integer().notNull(),
    totalMs: integer().notNull(),
    worstMs: integer().notNull(),
    durations: text({ mode: "json" }).$type<HookTally["durations"]>().notNull(),
    firstAt: integer({ mode: "timestamp_ms" }).notNull(),
    lastAt: integer({ mode: "timestamp_ms" }).notNull(),
  },
  ({ sessionId, event, hook, verdict, via, tool, lastAt }) => [
    primaryKey({ columns: [sessionId, event, hook, verdict, via, tool] }),
    index("hook_tallies_recent").on(lastAt),
  ],
);

export const hookScripts = sqliteTable(
  "hook_scripts",
  {
    worktree: text().notNull(),
    event: text().notNull(),
    hook: text().notNull(),
    path: text().notNull(),
    times: text({ mode: "json" }).$type<HookScript["times"]>(),
    problem: text({ mode: "json" }).$type<HookScript["problem"]>(),
  },
  ({ worktree, event, hook }) => [primaryKey({ columns: [worktree, event, hook] })],
);

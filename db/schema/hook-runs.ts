import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { effectKinds } from "@/domain/hooks/effect";
import { type HookScript, type HookTally, verdicts } from "@/domain/hooks/run";

const tallyKey = () => ({
  sessionId: text().notNull(),
  event: text().notNull(),
  hook: text().notNull(),
  via: text().notNull(),
  tool: text().notNull(),
  verdict: text({ enum: verdicts }).notNull(),
});

const count = () => integer().notNull().default(0);

/** One row for each `hook.run` event, with its id. */
export const hookRuns = sqliteTable(
  "hook_runs",
  {
    id: integer().primaryKey(),
    ...tallyKey(),
    at: integer({ mode: "timestamp_ms" }).notNull(),
    durationMs: integer(),
    waitedMs: count(),
    toolUseId: text(),
    plugin: text(),
    effect: text({ enum: effectKinds }),
    contextChars: count(),
    contextHash: text(),
    contextCut: integer({ mode: "boolean" }).notNull().default(false),
    rewriteHash: text(),
  },
  ({ sessionId, event, hook, verdict, tool, at }) => [
    index("hook_runs_tally").on(sessionId, event, hook, verdict, tool, at),
    index("hook_runs_context").on(sessionId, at).where(sql`context_hash is not null`),
    index("hook_runs_rewrite").on(sessionId, at).where(sql`rewrite_hash is not null`),
  ],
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
    waitedMs: count(),
    contextChars: count(),
    contextCuts: count(),
    rewrites: count(),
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
    prints: integer({ mode: "boolean" }),
    lack: text({ mode: "json" }).$type<HookScript["lack"]>(),
  },
  ({ worktree, event, hook }) => [primaryKey({ columns: [worktree, event, hook] })],
);

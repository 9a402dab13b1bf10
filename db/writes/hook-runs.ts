import { and, asc, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { hookRuns, hookScripts, hookTallies } from "@/db/schema/hook-runs";
import type { HookScript, HookTally, TallyKey } from "@/domain/hooks/run";
import type { RunRow } from "@/domain/hooks/tally";
import { placeholdersOf } from "./placeholders";

const keyColumns = ["sessionId", "event", "hook", "via", "tool", "verdict"] as const;
const hasKey = (table: typeof hookRuns | typeof hookTallies) =>
  and(...keyColumns.map((name) => eq(table[name], sql.placeholder(name))));

export function hookRunWriter(db: Db) {
  const insert = db.insert(hookRuns).values(placeholdersOf(hookRuns)).prepare();
  const remove = db
    .delete(hookRuns)
    .where(eq(hookRuns.id, sql.placeholder("id")))
    .returning()
    .prepare();
  const { at, durationMs, waitedMs, contextChars, contextCut, rewriteHash } = hookRuns;
  const counted = db
    .select({ at, durationMs, waitedMs, contextChars, contextCut, rewriteHash })
    .from(hookRuns)
    .where(hasKey(hookRuns))
    .orderBy(asc(hookRuns.at))
    .prepare();
  const insertTally = db.insert(hookTallies).values(placeholdersOf(hookTallies)).prepare();
  const removeTally = db.delete(hookTallies).where(hasKey(hookTallies)).prepare();

  return {
    insert: (run: RunRow) => void insert.run({ ...run }),
    /** Returns the run as it was. */
    remove: (id: number) => remove.get({ id }),
    /** Oldest first. */
    runsOf: (key: TallyKey) => counted.all({ ...key }),
    insertTally: (tally: HookTally) => void insertTally.run({ ...tally }),
    removeTally: (key: TallyKey) => void removeTally.run({ ...key }),
  };
}

export const saveHookRun = (db: Db, run: RunRow) =>
  void db.insert(hookRuns).values(run).onConflictDoNothing().run();

export function saveHookScript(db: Db, state: HookScript): void {
  const target = [hookScripts.worktree, hookScripts.event, hookScripts.hook];
  db.insert(hookScripts).values(state).onConflictDoUpdate({ target, set: state }).run();
}

import type { Db } from "@/db/open";
import { hookRunWriter, saveHookScript } from "@/db/writes/hook-runs";
import type { StoredObservation } from "@/db/writes/log";
import type { TallyKey } from "@/domain/hooks/run";
import { tallyOf } from "@/domain/hooks/tally";
import { dataOf } from "@/domain/kinds";
import { runRowOf } from "@/lib/claude/dispatch/measure";
import type { Projected } from "./event";

/** Keeps the runs of hooks, and sums them up. A run can be enriched, so a tally is made anew at `flush`. */
export function hookRunProjection(db: Db) {
  const store = hookRunWriter(db);
  const changed = new Map<string, TallyKey>();

  function touch({ sessionId, event, hook, via, tool, verdict }: TallyKey): void {
    const key = { sessionId, event, hook, via, tool, verdict };
    changed.set(JSON.stringify(key), key);
  }

  function tally(key: TallyKey): void {
    store.removeTally(key);
    const [first, ...rest] = store.runsOf(key);
    if (first) store.insertTally(tallyOf(key, [first, ...rest]));
  }

  return {
    project(
      seen: StoredObservation,
      { event: { id, kind, sessionId, at, merged }, before }: Projected,
    ): void {
      if (kind !== "hook.run" || sessionId === null) return;
      const old = before && store.remove(id);
      if (old) touch(old);
      const run = dataOf(kind, merged === null ? seen.data : JSON.parse(merged));
      const row = runRowOf({ id, sessionId, at }, run);
      store.insert(row);
      touch(row);
    },

    flush(): void {
      changed.forEach(tally);
      changed.clear();
    },

    reset: () => changed.clear(),
  };
}

/** Returns the work tree that has had news. */
export function projectHookScript(db: Db, { kind, data }: StoredObservation): string | undefined {
  if (kind !== "note.hook-script") return undefined;
  const state = dataOf(kind, data);
  saveHookScript(db, state);
  return state.worktree;
}

import type { Db } from "@/db/open";
import { hookRunWriter, saveHookScript } from "@/db/writes/hook-runs";
import type { StoredObservation } from "@/db/writes/log";
import { type TallyKey, verdictOf } from "@/domain/hooks/run";
import { dataOf } from "@/domain/kinds";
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
    const runs = store.runsOf(key);
    const [first, last] = [runs[0], runs.at(-1)];
    if (!first || !last) return;
    const sums = { totalMs: 0, worstMs: 0, durations: {} as Record<string, number> };
    for (const ms of runs.flatMap(({ durationMs }) => durationMs ?? [])) {
      const rounded = Number(ms.toPrecision(2));
      sums.durations[rounded] = (sums.durations[rounded] ?? 0) + 1;
      sums.totalMs += ms;
      sums.worstMs = Math.max(sums.worstMs, ms);
    }
    store.insertTally({ ...key, ...sums, runs: runs.length, firstAt: first.at, lastAt: last.at });
  }

  return {
    project(
      seen: StoredObservation,
      { event: { id, kind, sessionId, at, durationMs, merged }, before }: Projected,
    ): void {
      if (kind !== "hook.run" || sessionId === null) return;
      const old = before && store.remove(id);
      if (old) touch(old);
      const run = dataOf(kind, merged === null ? seen.data : JSON.parse(merged));
      const { via = "", tool = "" } = run.command === undefined ? run : {};
      const key = {
        sessionId,
        event: run.event,
        hook: run.command ?? "",
        via,
        tool,
        verdict: verdictOf(run),
      };
      store.insert({ id, at, durationMs, ...key });
      touch(key);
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

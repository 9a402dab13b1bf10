import type { Db } from "@/db/open";
import { historyOf } from "@/db/queries/history";
import { applySilences } from "@/db/writes/dismissals";
import { replaceFindings } from "@/db/writes/findings";
import { updateLoop } from "@/db/writes/loops";
import { markFresh, type Stale, staleWorktrees } from "@/db/writes/stale";
import { messageOf } from "@/domain/errors";
import { isImported } from "@/domain/sessions/session";
import { storageFaultOf } from "@/domain/storage-fault";
import { hashId } from "@/domain/text/hash";
import { originOf } from "@/lib/findings/analysis/loops/starts";
import { rules } from "@/lib/findings/catalog";
import { runRule } from "@/lib/findings/rule";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import type { Batch, Log } from "./log";

/**
 * How long a work tree is left alone after it has been examined, by a follower that will be back: a least
 * time, and a multiple of the time that it took. So the rules' share of the CPU has a bound.
 */
const REST = { urgent: { ms: 0, times: 4 }, routine: { ms: 2000, times: 100 } };

/** Returns a function that runs the rules over the work trees that have had news. */
export function findingsUpdater(log: Log, db: Db, home: HomePaths) {
  const examined = new Map<string, { at: number; took: number }>();
  let appliedMutes = "";

  function hasRested({ worktree, urgent }: Stale): boolean {
    const last = examined.get(worktree);
    const { ms, times } = REST[urgent ? "urgent" : "routine"];
    return !last || performance.now() - last.at >= Math.max(ms, last.took * times);
  }

  return async function updateFindings({ paced = false } = {}): Promise<void> {
    const { mute } = readSettings(home).settings;
    if (JSON.stringify(mute) !== appliedMutes) await log.write(() => applySilences(db, mute));
    appliedMutes = JSON.stringify(mute);

    const queue = staleWorktrees(db).filter((stale) => !paced || hasRested(stale));
    while (queue.length > 0) {
      await log.write((batch) => {
        for (const { worktree } of queue.slice()) {
          const began = performance.now();
          markFresh(db, worktree);
          if (!isImported(worktree)) examine(db, batch, worktree);
          applySilences(db, mute, worktree);
          examined.set(worktree, { at: performance.now(), took: performance.now() - began });
          queue.shift();
          if (batch.isFull()) return;
        }
      });
    }
  };
}

function examine(db: Db, batch: Batch, worktree: string): void {
  const history = historyOf(db, worktree, new Date());
  for (const loop of history.loops) {
    const origin = originOf(history, loop);
    if (origin.owner !== loop.owner || origin.plugin !== loop.plugin) {
      updateLoop(db, loop.id, Object.assign(loop, origin));
    }
  }

  for (const rule of rules) {
    try {
      replaceFindings(db, worktree, rule.kind, runRule(rule, history));
    } catch (error) {
      if (storageFaultOf(error)) throw error;
      // A rule that throws keeps the findings that it had, and stops no other.
      const message = messageOf(error);
      batch.record({
        source: "scan",
        position: `${rule.kind}:${hashId(worktree, message)}`,
        sessionId: null,
        at: history.now,
        kind: "detector.failed",
        data: { detector: rule.kind, message, worktree },
      });
    }
  }
}

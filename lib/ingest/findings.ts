import type { Db } from "@/db/open";
import { cursorStore } from "@/db/writes/cursors";
import { applySilences } from "@/db/writes/dismissals";
import { type Stale, staleWorktrees, takeStale } from "@/db/writes/stale";
import type { Mutes } from "@/domain/findings/mutes";
import { isImported } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import { examine } from "./examine";
import type { Batch, Log } from "./log";
import { markDue } from "./notices";

/** For a caller that will be back, and can leave a work tree for later. */
export interface RulePace {
  isDue(stale: Stale): boolean;
  examined(worktree: string, tookMs: number): void;
}

/** Returns a function that runs the rules over the work trees that have had news. */
export function findingsUpdater(log: Log, db: Db, home: HomePaths) {
  const cursors = cursorStore(db);

  async function applyNewMutes(mute: Mutes): Promise<void> {
    const [path, stamp] = ["mutes", hashId(JSON.stringify(mute))];
    if (cursors.peek(path)?.stamp === stamp) return;
    await log.write(() => {
      applySilences(db, mute);
      cursors.save({ path, stamp, offset: 0, tail: "", memory: {} });
    });
  }

  function update(batch: Batch, { worktree, since }: Stale, mute: Mutes): void {
    const ids = isImported(worktree) ? [] : examine(db, batch, worktree, since ?? undefined);
    if (!since || ids.length > 0) applySilences(db, mute, since ? { ids } : { worktree });
    if (!isImported(worktree)) markDue(db, home, worktree, since);
  }

  return async function updateFindings(pace?: RulePace): Promise<void> {
    const { mute } = readSettings(home).settings;
    await applyNewMutes(mute);

    const queue = staleWorktrees(db).filter((stale) => pace?.isDue(stale) ?? true);
    while (queue.length > 0) {
      await log.write((batch) => {
        for (let next = queue.shift(); next; next = batch.isFull() ? undefined : queue.shift()) {
          const began = performance.now();
          // Taken anew, since more news may have come while this waited for the lock.
          const stale = takeStale(db, next.worktree);
          if (stale) update(batch, stale, mute);
          pace?.examined(next.worktree, performance.now() - began);
        }
      });
    }
  };
}

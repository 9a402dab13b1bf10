import type { Db } from "@/db/open";
import { earliestFrom, openSince } from "@/db/queries/findings";
import { historyOf } from "@/db/queries/history";
import { cursorStore } from "@/db/writes/cursors";
import { applySilences } from "@/db/writes/dismissals";
import { compareFindings, deleteFinding, saveFinding } from "@/db/writes/findings";
import { updateLoop } from "@/db/writes/loops";
import { type Stale, staleWorktrees, takeStale } from "@/db/writes/stale";
import { messageOf } from "@/domain/errors";
import type { History } from "@/domain/findings/history";
import type { Mutes } from "@/domain/findings/mutes";
import { isImported } from "@/domain/sessions/session";
import { storageFaultOf } from "@/domain/storage-fault";
import { hashId } from "@/domain/text/hash";
import { lastsInto } from "@/lib/findings/analysis/loops/affected";
import { originOf } from "@/lib/findings/analysis/loops/starts";
import { rules } from "@/lib/findings/catalog";
import { type Rule, runRule } from "@/lib/findings/rule";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import type { Batch, Log } from "./log";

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

/** Brings up to date the findings that news from `since` on can have changed, or all. Returns the ids that it wrote. */
function examine(db: Db, batch: Batch, worktree: string, since?: Date): string[] {
  const history = historyOf(db, worktree, new Date());
  for (const loop of history.loops.filter((loop) => !since || lastsInto(loop, since))) {
    const origin = originOf(history, loop);
    if (origin.owner !== loop.owner || origin.plugin !== loop.plugin) {
      updateLoop(db, loop.id, Object.assign(loop, origin));
    }
  }

  const open = openSince(db, worktree);
  return rules.flatMap((rule) => {
    try {
      const affected = (since && rule.affected?.(history, since)) ?? "all";
      const openFrom = open.get(rule.kind);
      if (affected === "none" && !openFrom) return [];
      if (typeof affected === "string") return revise(db, rule, history);
      const times = [affected.from, openFrom, earliestFrom(db, worktree, rule.kind, affected.reopenedFrom)];
      return revise(db, rule, history, new Date(Math.min(...times.map((time) => Number(time ?? Infinity)))));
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
      return [];
    }
  });
}

/** Writes what differs among a rule's findings: those that last happened at `from` or later, or all. */
function revise(db: Db, rule: Rule, history: History, from?: Date): string[] {
  const scope = { worktree: history.worktree, kind: rule.kind, from };
  const { changed, gone } = compareFindings(db, scope, runRule(rule, history, from));
  // What has not happened lately after all may still have happened before.
  if (from && gone.length > 0) return revise(db, rule, history);
  for (const id of gone) deleteFinding(db, id);
  for (const finding of changed) saveFinding(db, finding);
  return changed.map(({ id }) => id);
}

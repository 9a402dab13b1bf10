import type { Db } from "@/db/open";
import { historyOf } from "@/db/queries/history";
import { applySilences } from "@/db/writes/dismissals";
import { replaceFindings } from "@/db/writes/findings";
import { updateLoop } from "@/db/writes/loops";
import { markFresh, staleWorktrees } from "@/db/writes/stale";
import { detectors } from "@/lib/detect/detectors";
import { originOf } from "@/lib/detect/loop-starts";
import { isImported } from "@/lib/events/session";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import { hashId } from "@/lib/text/hash";
import type { Journal } from "./journal";

/** Returns a function that runs the detectors over every work tree that has had news. */
export function findingsUpdater(journal: Journal, db: Db, home: HomePaths) {
  let appliedMutes = "";

  return async function updateFindings(): Promise<void> {
    const { mute } = readSettings(home).settings;
    if (JSON.stringify(mute) !== appliedMutes) await journal.write(() => applySilences(db, mute));
    appliedMutes = JSON.stringify(mute);

    const queue = staleWorktrees(db);
    while (queue.length > 0) {
      await journal.write((batch) => {
        for (const worktree of queue.slice()) {
          markFresh(db, worktree);
          if (!isImported(worktree)) examine(db, worktree);
          applySilences(db, mute, worktree);
          queue.shift();
          if (batch.isFull()) return;
        }
      });
    }
  };
}

function examine(db: Db, worktree: string): void {
  const history = historyOf(db, worktree, new Date());
  for (const loop of history.loops) {
    const origin = originOf(history, loop);
    if (origin.owner !== loop.owner || origin.plugin !== loop.plugin)
      updateLoop(db, loop.id, Object.assign(loop, origin));
  }

  for (const { kind, detect } of detectors) {
    const findings = detect(history).map(({ identity, open, diagnosis }) => ({
      id: hashId(kind, worktree, identity),
      status: open ? ("open" as const) : ("resolved" as const),
      project: worktree,
      ...diagnosis,
    }));
    replaceFindings(db, worktree, kind, findings);
  }
}

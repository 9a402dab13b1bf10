import type { Db } from "@/db/open";
import { historyOf } from "@/db/queries/history";
import { replaceFindings } from "@/db/writes/findings";
import { updateLoop } from "@/db/writes/loops";
import { markFresh, staleWorktrees } from "@/db/writes/stale";
import { detectors } from "@/lib/detect/detectors";
import { ownerOf } from "@/lib/detect/loop-starts";
import { isImported } from "@/lib/events/session";
import { hashId } from "@/lib/text/hash";
import type { Journal } from "./journal";

/** Runs the detectors over every work tree that has had news. */
export async function updateFindings(journal: Journal, db: Db): Promise<void> {
  const queue = staleWorktrees(db);
  while (queue.length > 0) {
    await journal.write((batch) => {
      do {
        const worktree = queue.pop();
        if (worktree !== undefined) examine(db, worktree);
      } while (queue.length > 0 && !batch.isFull());
    });
  }
}

function examine(db: Db, worktree: string): void {
  markFresh(db, worktree);
  if (isImported(worktree)) return;

  const history = historyOf(db, worktree, new Date());
  for (const loop of history.loops) {
    const owner = ownerOf(history, loop);
    if (owner !== loop.owner) updateLoop(db, loop.id, Object.assign(loop, { owner }));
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

import type { Db } from "@/db/open";
import { historyOf } from "@/db/queries/history";
import { applySilences } from "@/db/writes/dismissals";
import { replaceFindings } from "@/db/writes/findings";
import { updateLoop } from "@/db/writes/loops";
import { markFresh, type Stale, staleWorktrees } from "@/db/writes/stale";
import { isImported } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";
import { originOf } from "@/lib/findings/analysis/loops/starts";
import { detectors } from "@/lib/findings/catalog";
import { survive } from "@/lib/findings/survive";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import type { Batch, Log } from "./log";

/**
 * How long a work tree is left alone after it has been examined, by a follower that will be back: a least
 * time, and a multiple of the time that it took. So the detectors' share of the CPU has a bound.
 */
const REST = { urgent: { ms: 0, times: 4 }, routine: { ms: 2000, times: 100 } };

/** Returns a function that runs the detectors over the work trees that have had news. */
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

  const examined = detectors.flatMap((detector) => {
    const { kind } = detector;
    const { detections, breakages } = survive(detector, history);
    for (const { message, event } of breakages) {
      batch.record({
        source: "scan",
        position: `${kind}:${event?.id ?? hashId(worktree, message)}`,
        sessionId: event?.sessionId ?? null,
        at: event?.at ?? history.now,
        kind: "detector.failed",
        data: { detector: kind, message, worktree, setAside: event?.id },
      });
    }
    const findings = detections?.map(({ identity, open, diagnosis }) => ({
      id: hashId(kind, worktree, identity),
      status: open ? ("open" as const) : ("resolved" as const),
      project: worktree,
      ...diagnosis,
    }));
    return findings ? { kind, findings } : [];
  });
  replaceFindings(
    db,
    worktree,
    examined.map(({ kind }) => kind),
    examined.flatMap(({ findings }) => findings),
  );
}

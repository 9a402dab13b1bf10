import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LOCK_POLL_MS } from "@/db/lock";
import type { Db } from "@/db/open";
import { isLogged, lastingTombstones, type Tombstone, wasLoggingBefore } from "@/db/queries/retention";
import { excessBytes, fileBytes } from "@/db/queries/sizes";
import {
  compactSearch,
  releasePages,
  rewriteFile,
  truncateWal,
  zeroWhatIsDeleted,
} from "@/db/writes/compact";
import { addTombstone, erasures } from "@/db/writes/erase";
import { saveTombstone } from "@/db/writes/tombstones";
import { sum } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { removeNotices } from "@/lib/home/notices";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import type { Log } from "@/lib/ingest/log";
import { statOf } from "@/lib/platform/files";
import { listForgotten, unappliedTombstones } from "./forgotten";
import { DAY_MS, dropping, expiring, type PruneCounts, sessionsWorth, sheddingExcess } from "./pruning";

const takenIn = (tally: PruneCounts) => sum(Object.values(tally));

interface Updates {
  /** Brings statuses and findings up to date. */
  rescan(): Promise<void>;
  updateFindings(): Promise<void>;
}

/** Takes things out of the log. */
export function retentionOf(log: Log, db: Db, home: HomePaths, { rescan, updateFindings }: Updates) {
  /** In short transactions, between which others get the lock. */
  async function perform(steps: Iterator<void>): Promise<void> {
    for (let done = false; !done; await sleep(2 * LOCK_POLL_MS)) {
      await log.write((batch) => {
        do done = steps.next().done ?? false;
        while (!done && !batch.isFull());
      });
    }
  }

  /** So that no trace stays in the files. False when a reader kept some there. */
  async function erase(steps: Iterator<void>, update = updateFindings): Promise<boolean> {
    zeroWhatIsDeleted(db, true);
    try {
      await perform(steps);
      await update();
      await perform(compactSearch(db));
      await log.alone(() => rewriteFile(db));
    } finally {
      zeroWhatIsDeleted(db, false);
    }
    return log.alone(() => truncateWal(db));
  }

  /** Returns whether the steps took anything. If so, its space has gone back to the disk. */
  async function pruneBy(steps: Iterator<void>, tally: PruneCounts): Promise<boolean> {
    const before = takenIn(tally);
    await perform(steps);
    if (takenIn(tally) === before) return false;
    await perform(compactSearch(db));
    await perform(releasePages(db));
    return true;
  }

  /** Tool content goes first. Sessions go last, and only where that reaches the limit. */
  async function shrink(excess: () => number, tally: PruneCounts): Promise<void> {
    const wasShed = await pruneBy(sheddingExcess(db, excess, tally), tally);
    const sessionsToDrop = () => (excess() > 0 ? sessionsWorth(db, excess()) : []);
    // No session is to go for the gaps that shedding has left in pages.
    if (wasShed && sessionsToDrop().length > 0) await log.alone(() => rewriteFile(db));
    // Their sizes are estimates, so one round may fall short.
    let wereDropped = true;
    while (wereDropped) wereDropped = await pruneBy(dropping(db, sessionsToDrop(), tally), tally);
  }

  let isListed = false;

  return {
    erase,

    /** Completes a removal that was killed halfway. */
    finish: () => perform(erasures(db)),

    /** Applies the limits in the settings, unless some process has done so within this time. */
    async prune(unlessWithinMs: number): Promise<void> {
      if (Math.abs(Date.now() - (statOf(home.pruned)?.mtimeMs ?? 0)) < unlessWithinMs) return;
      const { retention } = readSettings(home).settings;
      const { days } = retention;
      const excess = () => excessBytes(db, retention);
      if (excess() === 0 && (days === null || !wasLoggingBefore(db, Date.now() - DAY_MS))) return;
      writeFileSync(home.pruned, `${new Date().toISOString()}\n`, { mode: 0o600 });

      // A session that is listed as over may have been resumed where no hook of ours runs.
      await rescan();
      await perform(erasures(db));
      const bytesBefore = fileBytes(db);
      const tally: PruneCounts = { expiredSessions: 0, expiredEvents: 0, shedEvents: 0, droppedSessions: 0 };
      try {
        if (days !== null) await pruneBy(expiring(db, days, tally), tally);
        if (excess() > 0) await shrink(excess, tally);
      } finally {
        if (takenIn(tally) > 0) {
          const freedBytes = Math.max(0, bytesBefore - fileBytes(db));
          const data = { ...tally, freedBytes, excessBytes: excess() };
          await log.write((batch) => batch.found(null, { kind: "retention.prune", data }));
          await rescan();
          removeNotices(home, (id) => !isLogged(db, id));
          await log.alone(() => truncateWal(db));
        }
      }
    },

    async forget(sessionId: string): Promise<void> {
      if (await erase(forgetting(db, home, sessionId), rescan)) return;
      throw new Refusal(
        `The session is forgotten, but a program is reading the database, so its text is still in the files. Close that, then run \`hookscope forget ${sessionId}\`.`,
      );
    },

    /** Makes the database and the list of forgotten sessions agree. Either may be the older. */
    async keepForgotten(): Promise<void> {
      if (!isListed && lastingTombstones(db).length > 0) await log.write(() => listForgotten(db, home));
      isListed = true;
      const unapplied = unappliedTombstones(db, home);
      if (unapplied.length === 0) return;
      const steps = applying(db, unapplied);
      if (unapplied.some(({ id }) => isLogged(db, id))) await erase(steps);
      else await perform(steps);
    },
  };
}

function* forgetting(db: Db, home: HomePaths, sessionId: string): Generator<void> {
  addTombstone(db, sessionId, { forgotten: true });
  listForgotten(db, home);
  yield* erasures(db);
  // Erasing its tasks has moved the tombstones of their lists.
  listForgotten(db, home);
  removeNotices(home, (id) => id === sessionId);
}

function* applying(db: Db, tombstones: readonly Omit<Tombstone, "erasing">[]): Generator<void> {
  for (const tombstone of tombstones) {
    saveTombstone(db, { ...tombstone, erasing: null });
    if (tombstone.forgotten) addTombstone(db, tombstone.id, { forgotten: true });
  }
  yield* erasures(db);
}

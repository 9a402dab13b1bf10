import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LOCK_POLL_MS } from "@/db/lock";
import type { Db } from "@/db/open";
import {
  isLogged,
  lastingTombstones,
  type Spare,
  seqLoggedAt,
  spareSessionless,
  spareSessions,
  type Tombstone,
  usedBytes,
  wasLoggingBefore,
} from "@/db/queries/retention";
import {
  compactSearch,
  releasePages,
  rewriteFile,
  truncateWal,
  zeroWhatIsDeleted,
} from "@/db/writes/compact";
import { bury, eraseObservations, eraseOldDismissals, erasures, STEP } from "@/db/writes/erase";
import { markAllStale } from "@/db/writes/stale";
import { saveTombstone } from "@/db/writes/tombstones";
import { statOf } from "@/lib/claude/files";
import type { Retention } from "@/lib/events/retention";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import { Refusal } from "@/lib/text/refusal";
import { listForgotten, unappliedTombstones } from "./forgotten";
import type { Journal } from "./journal";

const DAY_MS = 86_400_000;
/** Each pruning writes the search index anew. */
const PRUNE_EVERY_MS = 6 * 3_600_000;

interface Updates {
  /** Brings statuses and findings up to date. */
  rescan(): Promise<void>;
  updateFindings(): Promise<void>;
}

/** Takes things out of the log. */
export function retentionOf(journal: Journal, db: Db, home: HomePaths, { rescan, updateFindings }: Updates) {
  /** In short transactions, between which others get the lock. */
  async function perform(steps: Iterator<void>): Promise<void> {
    for (let done = false; !done; await sleep(2 * LOCK_POLL_MS)) {
      await journal.write((batch) => {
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
      await journal.alone(() => rewriteFile(db));
    } finally {
      zeroWhatIsDeleted(db, false);
    }
    return journal.alone(() => truncateWal(db));
  }

  let isListed = false;

  return {
    erase,

    /** Completes a removal that was killed halfway. */
    finish: () => perform(erasures(db)),

    /** Applies the limits in the settings, unless some process has lately done so. */
    async prune(): Promise<void> {
      if (Math.abs(Date.now() - (statOf(home.pruned)?.mtimeMs ?? 0)) < PRUNE_EVERY_MS) return;
      const { retention } = readSettings(home).settings;
      if ((retention.days ?? retention.gigabytes) === null || !wasLoggingBefore(db, Date.now() - DAY_MS))
        return;
      writeFileSync(home.pruned, `${new Date().toISOString()}\n`, { mode: 0o600 });

      // A session that is listed as over may have been resumed where no hook of ours runs.
      await rescan();
      const tally = { removals: 0 };
      await perform(prunings(db, retention, tally));
      if (tally.removals === 0) return;
      await rescan();
      await perform(compactSearch(db));
      await perform(releasePages(db));
      await journal.alone(() => truncateWal(db));
    },

    async forget(sessionId: string): Promise<void> {
      if (await erase(forgetting(db, home, sessionId), rescan)) return;
      throw new Refusal(
        `The session is forgotten, but a program is reading the database, so its text is still in the files. Close that, then run \`hookscope forget ${sessionId}\`.`,
      );
    },

    /** Makes the database and the list of forgotten sessions agree. Either may be the older. */
    async keepForgotten(): Promise<void> {
      if (!isListed && lastingTombstones(db).length > 0) await journal.write(() => listForgotten(db, home));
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
  bury(db, sessionId, { forgotten: true });
  listForgotten(db, home);
  yield* erasures(db);
  // Erasing its tasks has moved the tombstones of their lists.
  listForgotten(db, home);
}

function* applying(db: Db, entries: readonly Omit<Tombstone, "erasing">[]): Generator<void> {
  for (const entry of entries) {
    saveTombstone(db, { ...entry, erasing: null });
    if (entry.forgotten) bury(db, entry.id, { forgotten: true });
  }
  yield* erasures(db);
}

function* prunings(db: Db, { days, gigabytes }: Retention, tally: { removals: number }): Generator<void> {
  yield* erasures(db);

  const expiry = days === null ? 0 : Date.now() - days * DAY_MS;
  const [expiredSeq, settledSeq] = [seqLoggedAt(db, expiry), seqLoggedAt(db, Date.now() - DAY_MS)];
  const isOld = ({ imported, lastAt, lastSeq }: Spare) =>
    days !== null && (imported ? lastSeq < expiredSeq : lastAt < expiry);
  const isTooLarge = () => gigabytes !== null && usedBytes(db) > gigabytes * 1e9;
  const isDue = (spare?: Spare) => spare && spare.lastSeq < settledSeq && (isOld(spare) || isTooLarge());

  const loose = spareSessionless(db, { at: expiry, seq: settledSeq });
  if (loose.length > 0) {
    tally.removals += 1;
    while (loose.length > 0) yield eraseObservations(db, loose.splice(0, STEP));
    eraseOldDismissals(db, new Date(expiry));
    markAllStale(db);
  }

  const spares = spareSessions(db);
  const local = spares.filter(({ imported }) => !imported);
  const imported = spares.filter((spare) => spare.imported).sort((a, b) => a.lastSeq - b.lastSeq);
  // An incident came here on purpose, so for the size it goes last.
  for (const spare of [...imported.filter(isOld), ...local, ...imported.filter((one) => !isOld(one))]) {
    // Asked again, since others have written between the steps.
    if (!isDue(spare) || !isDue(spareSessions(db, spare.id)[0])) continue;
    tally.removals += 1;
    bury(db, spare.id, { forgotten: false });
    yield* erasures(db);
  }
}

import type { Db } from "@/db/open";
import {
  type PrunableSession,
  prunableSessionless,
  prunableSessions,
  seqLoggedAt,
} from "@/db/queries/retention";
import { bytesBySession } from "@/db/queries/sizes";
import { addTombstone, eraseObservations, eraseOldDismissals, erasures, STEP } from "@/db/writes/erase";
import { markAllStale } from "@/db/writes/stale";
import type { Prune } from "@/domain/cleanup/limits";
import { shedding } from "./shed";

/* What retention takes, in the order in which it does. Each generator yields after a short step. */

export const DAY_MS = 86_400_000;

export type PruneCounts = Omit<Prune, "freedBytes" | "excessBytes">;

/** What came in the last day stays, so that a first import of old transcripts can be looked at. */
const settledSeq = (db: Db) => seqLoggedAt(db, Date.now() - DAY_MS);

/** Returns whether it did. It asks again, since others have written between the steps. */
function* drop(db: Db, id: string, isDue: (session: PrunableSession) => boolean): Generator<void, boolean> {
  if (!prunableSessions(db, id).some(isDue)) return false;
  addTombstone(db, id, { forgotten: false });
  yield* erasures(db);
  return true;
}

export function* expiring(db: Db, days: number, counts: PruneCounts): Generator<void> {
  const expiry = Date.now() - days * DAY_MS;
  const [expired, settled] = [seqLoggedAt(db, expiry), settledSeq(db)];

  const loose = prunableSessionless(db, { at: expiry, seq: settled });
  if (loose.length > 0) {
    counts.expiredEvents += loose.length;
    while (loose.length > 0) yield eraseObservations(db, loose.splice(0, STEP));
    eraseOldDismissals(db, new Date(expiry));
    markAllStale(db);
  }

  const isOld = ({ imported, lastAt, lastSeq }: PrunableSession) =>
    lastSeq < settled && (imported ? lastSeq < expired : lastAt < expiry);
  for (const { id } of prunableSessions(db).filter(isOld)) {
    if (yield* drop(db, id, isOld)) counts.expiredSessions += 1;
  }
}

export function* sheddingExcess(db: Db, excess: () => number, counts: PruneCounts): Generator<void> {
  for (const wasShed of shedding(db)) {
    if (wasShed) counts.shedEvents += 1;
    if (excess() === 0) return;
    yield;
  }
}

/** The oldest sessions that together take this much, less those that are not needed for it. None if all fall short. */
export function sessionsWorth(db: Db, bytes: number): string[] {
  const [settled, sizes] = [settledSeq(db), bytesBySession(db)];
  const sizeOf = (id: string) => sizes.get(id) ?? 0;
  const prunable = prunableSessions(db).filter(({ lastSeq }) => lastSeq < settled);
  // An incident came here on purpose, so it goes last.
  const queue = [
    ...prunable.filter(({ imported }) => !imported),
    ...prunable.filter(({ imported }) => imported).sort((a, b) => a.lastSeq - b.lastSeq),
  ];

  const chosen: string[] = [];
  let surplus = -bytes;
  for (const { id } of queue) {
    if (surplus >= 0) break;
    chosen.push(id);
    surplus += sizeOf(id);
  }
  if (surplus < 0) return [];
  return chosen.reverse().filter((id) => {
    const isNeeded = sizeOf(id) > surplus;
    if (!isNeeded) surplus -= sizeOf(id);
    return isNeeded;
  });
}

export function* dropping(db: Db, ids: readonly string[], counts: PruneCounts): Generator<void> {
  const settled = settledSeq(db);
  for (const id of ids) {
    if (yield* drop(db, id, ({ lastSeq }) => lastSeq < settled)) counts.droppedSessions += 1;
  }
}

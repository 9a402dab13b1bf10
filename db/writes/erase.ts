import { and, eq, inArray, isNotNull, lte, max, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { getTombstone, halfErased, type Tombstone } from "@/db/queries/retention";
import { cursors } from "@/db/schema/cursors";
import { dismissals } from "@/db/schema/dismissals";
import { events } from "@/db/schema/events";
import { findings } from "@/db/schema/findings";
import { folders } from "@/db/schema/folders";
import { hookRuns, hookTallies } from "@/db/schema/hook-runs";
import { loops } from "@/db/schema/loops";
import { observations } from "@/db/schema/observations";
import { processes } from "@/db/schema/processes";
import { sessions } from "@/db/schema/sessions";
import { settingsVersions } from "@/db/schema/settings";
import { taskVersions } from "@/db/schema/tasks";
import { listTombstone } from "@/domain/cleanup/retention";
import { isImported } from "@/domain/sessions/session";
import { searchWriter } from "./search";
import { markStale } from "./stale";
import { saveTombstone } from "./tombstones";

/** How many observations go in one step. */
export const STEP = 200;

/** Sets a session's tombstone and takes it out of every list. Its events go in steps: see `eraseSome`. */
export function addTombstone(db: Db, id: string, { forgotten }: { forgotten: boolean }): void {
  const [session] = db.delete(sessions).where(eq(sessions.id, id)).returning().all();
  // A scan's note bears the time of the scan, which may be after rows that are still to be read.
  const isDated = sql`(${observations.source} != 'scan' or ${observations.kind} not glob 'note.*')`;
  const last = db
    .select({ seq: max(observations.seq), at: sql<number | null>`max(at) filter (where ${isDated})` })
    .from(observations)
    .where(eq(observations.sessionId, id))
    .get();
  const until = new Date(isImported(session?.worktree ?? null) ? 0 : (last?.at ?? 0));
  saveTombstone(db, { id, until, forgotten, erasing: last?.seq ?? 0 });
  if (session?.taskList) buryList(db, session.taskList, new Date(0));

  for (const table of [processes, folders, hookTallies])
    db.delete(table).where(eq(table.sessionId, id)).run();
  eraseLoops(db, id);
  const worktrees = eraseFindings(db, id);
  markStale(db, session?.worktree ? [session.worktree, ...worktrees] : worktrees);

  // The offsets stay, so that its transcripts are not read again.
  const isIts = sql`instr(${cursors.path}, ${`/${id}/`}) or instr(${cursors.path}, ${`/${id}.jsonl`})`;
  db.update(cursors).set({ memory: {} }).where(isIts).run();
}

/** Completes every removal that has begun. Yields after each short step. */
export function* erasures(db: Db): Generator<void> {
  for (let tombstone = halfErased(db); tombstone; tombstone = halfErased(db)) yield eraseSome(db, tombstone);
}

/** Removes some of a session's observations and events. The step that finds none completes its tombstone. */
function eraseSome(db: Db, tombstone: Tombstone): void {
  const { id, erasing } = tombstone;
  const logged = seqsWhere(
    db,
    and(eq(observations.sessionId, id), lte(observations.seq, erasing ?? 0)),
    STEP,
  );
  // An event can have begun as an observation of no session, or of another that shares a task list.
  const adopted = () =>
    db
      .select({ id: events.id })
      .from(events)
      .where(and(eq(events.sessionId, id), lte(events.revision, erasing ?? 0)))
      .limit(STEP)
      .all()
      .map((event) => event.id);
  const seqs = logged.length > 0 ? logged : adopted();
  if (seqs.length > 0) eraseObservations(db, seqs);
  else saveTombstone(db, { ...tombstone, erasing: null });
}

/** With all that was projected from them. */
export function eraseObservations(db: Db, seqs: readonly number[]): void {
  const listed = sql`(select value from json_each(${JSON.stringify(seqs)}))`;
  const index = searchWriter(db);
  const placed = { id: events.id, at: events.at };
  for (const event of db.delete(events).where(inArray(events.id, listed)).returning(placed).all()) {
    index.remove(event);
  }
  db.delete(hookRuns).where(inArray(hookRuns.id, listed)).run();
  db.delete(settingsVersions).where(inArray(settingsVersions.eventId, listed)).run();

  const gone = db
    .delete(observations)
    .where(inArray(observations.seq, listed))
    .returning({
      kind: observations.kind,
      loopId: sql<string | null>`iif(kind = 'loop.start', data ->> 'loopId', null)`,
    })
    .all();
  const loopIds = gone.flatMap(({ loopId }) => loopId ?? []);
  if (loopIds.length > 0) db.delete(loops).where(inArray(loops.id, loopIds)).run();
  if (gone.some(({ kind }) => kind === "task.write" || kind === "json.rejected")) eraseVersions(db, listed);
}

function eraseVersions(db: Db, eventIds: SQL): void {
  const versions = db.delete(taskVersions).where(inArray(taskVersions.eventId, eventIds)).returning().all();
  for (const { id, list, path, writtenAt } of versions) {
    // A session's own list is covered by the session's tombstone.
    if (!getTombstone(db, list)) buryList(db, list, writtenAt);
    db.update(taskVersions)
      .set({ replacedBy: null })
      .where(and(eq(taskVersions.path, path), eq(taskVersions.replacedBy, id)))
      .run();
  }
}

const buryList = (db: Db, list: string, until: Date) =>
  saveTombstone(db, { id: listTombstone(list), until, forgotten: false, erasing: null });

/** A scan may have logged a loop before its owner was known. */
function eraseLoops(db: Db, owner: string): void {
  const owned = db
    .delete(loops)
    .where(and(isNotNull(loops.endedAt), or(eq(loops.owner, owner), eq(loops.declaredOwner, owner))))
    .returning({ id: loops.id })
    .all()
    .map(({ id }) => id);
  if (owned.length === 0) return;
  const isAboutThem = inArray(sql`${observations.data} ->> 'loopId'`, owned);
  eraseObservations(db, seqsWhere(db, and(eq(observations.sessionId, ""), isAboutThem)));
}

/** Returns the work trees that they were in. */
function eraseFindings(db: Db, sessionId: string): string[] {
  const gone = db
    .delete(findings)
    .where(
      sql`instr(${findings.body}, ${JSON.stringify(sessionId)}) and ${sessionId} in (select value from json_each(${findings.body}, '$.sessionIds'))`,
    )
    .returning()
    .all();
  // An imported finding is logged under the first of its sessions, which may be another.
  for (const { id, body } of gone.filter(({ worktree }) => isImported(worktree))) {
    const isIt = sql`${observations.kind} = 'note.imported-finding' and ${observations.data} ->> 'id' = ${id}`;
    db.delete(observations)
      .where(and(inArray(observations.sessionId, body.sessionIds), isIt))
      .run();
  }
  return gone.map(({ worktree }) => worktree);
}

/** Those of findings that are gone, once the log has lost the dismissal too. */
export function eraseOldDismissals(db: Db, before: Date): void {
  const isIdle = sql`${dismissals.findingId} not in (select id from ${findings})`;
  db.delete(dismissals)
    .where(and(lte(dismissals.at, before), isIdle))
    .run();
}

const seqsWhere = (db: Db, where: SQL | undefined, limit = -1): number[] =>
  db
    .select({ seq: observations.seq })
    .from(observations)
    .where(where)
    .limit(limit)
    .all()
    .map(({ seq }) => seq);

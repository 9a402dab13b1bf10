import { count, desc, eq, gte, isNotNull, lt, min, not, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { arrivals, tombstones } from "@/db/schema/retention";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import { pruneSchema } from "@/domain/cleanup/limits";
import { listTombstone } from "@/domain/cleanup/retention";
import { IMPORTED } from "@/domain/sessions/session";
import { startsWith } from "./match";
import { isLoneEnd } from "./sessions";

export type Tombstone = typeof tombstones.$inferSelect;

export const hourOf = (ms: number) => Math.floor(ms / 3_600_000);

const findTombstone = oncePerDb((db) =>
  db
    .select()
    .from(tombstones)
    .where(eq(tombstones.id, sql.placeholder("id")))
    .prepare(),
);

export const getTombstone = (db: Db, id: string): Tombstone | undefined => findTombstone(db).get({ id });

export const halfErased = (db: Db): Tombstone | undefined =>
  db.select().from(tombstones).where(isNotNull(tombstones.erasing)).get();

/** Those of forgotten sessions and, if there is one, of the shared task lists that it may have written to. */
export function lastingTombstones(db: Db): Tombstone[] {
  const lasting = db
    .select()
    .from(tombstones)
    .where(or(eq(tombstones.forgotten, true), startsWith(tombstones.id, listTombstone(""))))
    .all();
  return lasting.some(({ forgotten }) => forgotten) ? lasting : [];
}

/** Those that keep out more than the database's own. */
export function unappliedAmong<Listed extends Omit<Tombstone, "erasing">>(
  db: Db,
  listed: Listed[],
): Listed[] {
  return listed.filter(({ id, until, forgotten }) => {
    const known = getTombstone(db, id);
    return !known || (forgotten ? !known.forgotten : known.until < until);
  });
}

/** Every observation with a lower `seq` was logged before this time. */
export const seqLoggedAt = (db: Db, ms: number): number =>
  db
    .select({ seq: min(arrivals.seq) })
    .from(arrivals)
    .where(gte(arrivals.hour, hourOf(ms)))
    .get()?.seq ?? Number.MAX_SAFE_INTEGER;

export const wasLoggingBefore = (db: Db, ms: number): boolean =>
  db
    .select()
    .from(arrivals)
    .where(lt(arrivals.hour, hourOf(ms)))
    .get() !== undefined;

export const isLogged = (db: Db, sessionId: string): boolean =>
  db
    .select({ seq: observations.seq })
    .from(observations)
    .where(eq(observations.sessionId, sessionId))
    .get() !== undefined;

export const countSessions = (db: Db): number =>
  db.select({ all: count() }).from(sessions).where(not(isLoneEnd)).get()?.all ?? 0;

/** The latest, newest first. */
export const listPrunes = (db: Db, limit: number) =>
  db
    .select({ id: events.id, at: events.at, data: observations.data })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .where(eq(events.kind, "retention.prune"))
    .orderBy(desc(events.at), desc(events.id))
    .limit(limit)
    .all()
    .map(({ data, ...event }) => ({ ...event, ...pruneSchema.parse(data) }));

export interface PrunableSession {
  id: string;
  imported: 0 | 1;
  lastAt: number;
  /** Of the last observation that added to an event of it. */
  lastSeq: number;
}

/** An imported finding is a picture, and would stay open for ever. */
const openFindings = sql`(select body from findings where detected = 'open' and worktree not glob ${`${IMPORTED}*`})`;

/** The ids of the events that open findings rest on. */
export const openEvidence = sql`(select value from ${openFindings}, json_each(body, '$.evidence'))`;

/** It hops through the index, since some sessions are known only to the log. */
const everySession = sql`
  select min(session_id) from observations where session_id > ''
  union all
  select (select min(session_id) from observations where session_id > id) from logged where id is not null`;

/** The sessions that are over, and that no open finding or active loop needs; or this one, if it is such. */
export const prunableSessions = (db: Db, only?: string): PrunableSession[] =>
  db.all(sql`
    with recursive logged(id) as (${only === undefined ? everySession : sql`select ${only}`}),
    needed(id) as (
      select value from ${openFindings}, json_each(body, '$.sessionIds')
      union select session_id from events where id in ${openEvidence}
      union select session_id from observations where seq in ${openEvidence}
      union select owner from loops where status = 'active'
    )
    select
      id,
      coalesce(worktree, '') glob ${`${IMPORTED}*`} as imported,
      coalesce((select max(at) from events where session_id = logged.id), last_event_at, 0) as lastAt,
      coalesce(
        (select max(revision) from events where session_id = logged.id),
        (select max(seq) from observations where session_id = logged.id)
      ) as lastSeq
    from logged left join sessions using (id)
    where id is not null
      and id not in (select id from needed where id is not null)
      and (imported or coalesce(status, 'ended') in ('ended', 'dead'))
    order by lastAt, id`);

/**
 * Observations of no session from before a time and a `seq`. Those that still say how something stands are
 * left out, or a scan would log them again and a rebuild would differ.
 */
export const prunableSessionless = (db: Db, before: { at: number; seq: number }): number[] =>
  db
    .values<[number]>(sql`
      with loose as materialized (select seq, at, kind, data from observations where session_id = ''),
      latest(seq) as (
        select max(seq) from loose where kind = 'settings.change'
          group by data ->> 'file', data ->> 'folder', data ->> '$.plugin.name'
        union select max(seq) from loose where kind = 'note.hook-script'
          group by data ->> 'worktree', data ->> 'event', data ->> 'hook'
        union select max(seq) from loose where kind = 'action' and data ->> 'action' in ('install', 'uninstall')
          group by data ->> 'path'
      )
      select seq from loose
      where at < ${before.at} and seq < ${before.seq}
        and seq not in latest
        and seq not in ${openEvidence}
        and not exists (select 1 from events where id = seq and session_id is not null)
        and not exists (select 1 from findings where id = data ->> 'findingId')
        and not exists (
          select 1 from loops where id = data ->> 'loopId' and (owner is not null or coalesce(ended_at, ${before.at}) >= ${before.at})
        )
      order by seq`)
    .flat();

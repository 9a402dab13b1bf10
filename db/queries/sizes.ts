import { and, desc, gt, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/open";

import { observations } from "@/db/schema/observations";
import type { Retention } from "@/domain/cleanup/limits";
import { sum } from "@/domain/collections";

/** SQLite answers this from a row's header, without reading its text. */
const dataBytes = sql<number>`octet_length(${observations.data})`;

/** About what an observation takes beside its data: its row, its event, and their entries in every index. */
const ROW_BYTES = 600;

const pragmaBytes = (db: Db, pages: string): number =>
  db.get<{ bytes: number }>(
    sql`select (${sql.raw(pages)}) * page_size as bytes from pragma_page_count, pragma_freelist_count, pragma_page_size`,
  ).bytes;

export const fileBytes = (db: Db) => pragmaBytes(db, "page_count");

/** What the database holds, less the pages that are waiting to be given back. */
const usedBytes = (db: Db) => pragmaBytes(db, "page_count - freelist_count");

export const excessBytes = (db: Db, { gigabytes }: Retention): number =>
  gigabytes === null ? 0 : Math.max(0, Math.ceil(usedBytes(db) - gigabytes * 1e9));

/** What it would hold with no rows: a page for each table and index. */
const emptyBytes = (db: Db) => pragmaBytes(db, "select 1 + count(*) from sqlite_schema where rootpage > 0");

/** An estimate of what each session takes, as its share of the whole. */
export function bytesBySession(db: Db): Map<string, number> {
  const weights = db
    .select({ id: observations.sessionId, weight: sql<number>`sum(${dataBytes} + ${ROW_BYTES})` })
    .from(observations)
    .groupBy(observations.sessionId)
    .all();
  const scale = (usedBytes(db) - emptyBytes(db)) / sum(weights.map(({ weight }) => weight));
  return new Map(weights.map(({ id, weight }) => [id, weight * scale]));
}

/** The `seq` of each observation of these kinds that is over a size, the largest first. */
export const largestObservations = (db: Db, kinds: readonly string[], overBytes: number): number[] =>
  db
    .select({ seq: observations.seq })
    .from(observations)
    .where(and(inArray(observations.kind, kinds), gt(dataBytes, overBytes)))
    .orderBy(desc(dataBytes), observations.seq)
    .all()
    .map(({ seq }) => seq);

/** The events whose content a finding was made from: its evidence, and the writes to its file or to a loop's. */
export const citedEventIds = (db: Db): Set<number> =>
  new Set(
    db
      .values<[number]>(sql`
        select value from findings, json_each(body, '$.evidence')
        union select events.id from findings, json_each(body, '$.sessionIds') as involved
          join events on session_id = involved.value and events.kind = 'PostToolUse'
          where findings.kind = 'file-race' and file = body ->> '$.link.through.name' and tool != 'Read'
        union select id from events where kind = 'PreToolUse' and file in (select path from loops)`)
      .flat(),
  );

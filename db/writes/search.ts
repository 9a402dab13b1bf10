import { sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { ID_BITS } from "@/db/queries/search";
import { events } from "@/db/schema/events";

/**
 * An event's rowid in the index is its second and then its id. FTS5 can walk rowids backwards and stop early,
 * so the newest matches cost the same however many there are, and whenever their history was imported.
 */
const rowidOf = (at: string, id: string) => `(max(0, min(${at} / 1000, 0xffffffff)) << ${ID_BITS} | ${id})`;

export interface Placed {
  id: number;
  at: Date;
}

export function searchWriter({ $client }: Db) {
  const insert = $client.prepare(`insert into search (rowid, words) values (${rowidOf("?", "?")}, ?)`);
  const remove = $client.prepare(`delete from search where rowid = ${rowidOf("?", "?")}`);
  return {
    insert: ({ id, at }: Placed, words: string) => void insert.run(at.getTime(), id, words),
    remove: ({ id, at }: Placed) => void remove.run(at.getTime(), id),
  };
}

/** It finds the session's entries through its events, so those must go afterwards. */
export const unindexSession = (db: Db, sessionId: string) =>
  void db.run(
    sql`delete from search where rowid in (select ${sql.raw(rowidOf("at", "id"))} from ${events} where ${events.sessionId} = ${sessionId})`,
  );

export const clearSearch = (db: Db) => void db.run(sql`insert into search (search) values ('delete-all')`);

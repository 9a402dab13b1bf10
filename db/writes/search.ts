import { sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { ID_BITS } from "@/db/queries/search-index";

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

export const clearSearch = (db: Db) => void db.run(sql`insert into search (search) values ('delete-all')`);

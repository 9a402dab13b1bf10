import type { Query } from "drizzle-orm";
import type { Db } from "@/db/open";

/** The cells of a query's rows, for a caller that may stop early. Drizzle would read them all. */
export function eachRow<Cells>(db: Db, query: { toSQL(): Query }): Iterable<Cells> {
  const { sql, params } = query.toSQL();
  return db.$client
    .prepare<unknown[], Cells>(sql)
    .raw()
    .iterate(...params);
}

/** For what runs at every poll: Drizzle takes far longer to write a query than SQLite takes to answer it. */
export function oncePerDb<Prepared>(prepare: (db: Db) => Prepared): (db: Db) => Prepared {
  const made = new WeakMap<Db, Prepared>();
  return (db) => {
    const prepared = made.get(db) ?? prepare(db);
    made.set(db, prepared);
    return prepared;
  };
}

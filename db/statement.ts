import type { Db } from "@/db/open";

/** For what runs at every poll: Drizzle takes far longer to write a query than SQLite takes to answer it. */
export function oncePerDb<Prepared>(prepare: (db: Db) => Prepared): (db: Db) => Prepared {
  const made = new WeakMap<Db, Prepared>();
  return (db) => {
    const prepared = made.get(db) ?? prepare(db);
    made.set(db, prepared);
    return prepared;
  };
}

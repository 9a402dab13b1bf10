import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { hourOf, type Tombstone } from "@/db/queries/retention";
import { arrivals, tombstones } from "@/db/schema/retention";
import { placeholdersOf } from "./placeholders";

/** A later tombstone never lets back in what an earlier one keeps out. */
export function saveTombstone(db: Db, tombstone: Tombstone): void {
  const set = {
    until: sql`max(until, excluded.until)`,
    forgotten: sql`max(forgotten, excluded.forgotten)`,
    erasing: tombstone.erasing,
  };
  db.insert(tombstones).values(tombstone).onConflictDoUpdate({ target: tombstones.id, set }).run();
}

/** What the log asks in every batch, prepared once. */
export function admissionStore(db: Db) {
  const byId = eq(tombstones.id, sql.placeholder("id"));
  const find = db.select().from(tombstones).where(byId).prepare();
  const arrive = db.insert(arrivals).values(placeholdersOf(arrivals)).onConflictDoNothing().prepare();
  return {
    tombstone: (id: string) => find.get({ id }),
    noteArrival: (seq: number) => void arrive.run({ hour: hourOf(Date.now()), seq }),
  };
}

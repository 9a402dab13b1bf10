import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { cursors } from "@/db/schema/cursors";
import { prepareRead, prepareWrite } from "@/db/statement";
import { placeholdersOf } from "./placeholders";

export type Cursor = typeof cursors.$inferSelect;

export function cursorStore(db: Db) {
  const byPath = eq(cursors.path, sql.placeholder("path"));
  const { path, ...columns } = placeholdersOf(cursors);
  const load = prepareRead(db, db.select().from(cursors).where(byPath));
  const peek = prepareRead(
    db,
    db.select({ offset: cursors.offset, stamp: cursors.stamp }).from(cursors).where(byPath),
  );
  const save = prepareWrite(
    db,
    db
      .insert(cursors)
      .values({ path, ...columns })
      .onConflictDoUpdate({ target: cursors.path, set: columns }),
  );

  return {
    load: (path: string) => load({ path })[0],
    /** Enough to tell whether a file has changed, without its memory. */
    peek: (path: string) => peek({ path })[0],
    save: (cursor: Cursor) => void save(cursor),
  };
}

export type CursorStore = ReturnType<typeof cursorStore>;

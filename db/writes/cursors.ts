import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { cursors } from "@/db/schema/cursors";
import { placeholdersOf } from "./placeholders";

export type Cursor = typeof cursors.$inferSelect;

export function cursorStore(db: Db) {
  const byPath = eq(cursors.path, sql.placeholder("path"));
  const { path, ...columns } = placeholdersOf(cursors);
  const load = db.select().from(cursors).where(byPath).prepare();
  const peek = db
    .select({ offset: cursors.offset, stamp: cursors.stamp })
    .from(cursors)
    .where(byPath)
    .prepare();
  const save = db
    .insert(cursors)
    .values({ path, ...columns })
    .onConflictDoUpdate({ target: cursors.path, set: columns })
    .prepare();

  return {
    load: (path: string) => load.get({ path }),
    /** Enough to tell whether a file has changed, without its memory. */
    peek: (path: string) => peek.get({ path }),
    save: (cursor: Cursor) => void save.run(cursor),
  };
}

export type CursorStore = ReturnType<typeof cursorStore>;

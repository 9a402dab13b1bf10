import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { worktreesWithFindings } from "@/db/queries/findings";
import { stale } from "@/db/schema/stale";
import { oncePerDb } from "@/db/statement";
import { placeholdersOf } from "./placeholders";

export type Stale = typeof stale.$inferSelect;

const statements = oncePerDb((db) => {
  // SQLite's `min` is null if either is.
  const set = { urgent: sql`max(urgent, excluded.urgent)`, since: sql`min(since, excluded.since)` };
  const add = { target: stale.worktree, set };
  return {
    mark: db.insert(stale).values(placeholdersOf(stale)).onConflictDoUpdate(add).prepare(),
    list: db.select().from(stale).prepare(),
    take: db
      .delete(stale)
      .where(eq(stale.worktree, sql.placeholder("worktree")))
      .returning()
      .prepare(),
  };
});

/** Unless it is told when the news is from, any finding may have changed. */
export function markStale(
  db: Db,
  worktrees: Iterable<string>,
  { urgent = true, since = null }: Partial<Omit<Stale, "worktree">> = {},
): void {
  for (const worktree of worktrees) statements(db).mark.run({ worktree, urgent, since });
}

export const staleWorktrees = (db: Db): Stale[] => statements(db).list.all();

/** Marks a work tree fresh. Returns what it was stale with, unless another process has seen to that. */
export const takeStale = (db: Db, worktree: string): Stale | undefined =>
  statements(db).take.get({ worktree });

/** Every work tree that has a finding, which may cite an event that is gone. */
export const markAllStale = (db: Db): void => markStale(db, worktreesWithFindings(db));

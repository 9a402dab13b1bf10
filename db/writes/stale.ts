import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { stale } from "@/db/schema/stale";
import { oncePerDb } from "@/db/statement";
import { placeholdersOf } from "./placeholders";

export type Stale = typeof stale.$inferSelect;

const statements = oncePerDb((db) => {
  const { worktree, urgent } = placeholdersOf(stale);
  const raise = { target: stale.worktree, set: { urgent }, setWhere: sql`urgent < excluded.urgent` };
  return {
    mark: db.insert(stale).values({ worktree, urgent }).onConflictDoUpdate(raise).prepare(),
    list: db.select().from(stale).prepare(),
  };
});

export function markStale(db: Db, worktrees: Iterable<string>, urgent = true): void {
  for (const worktree of worktrees) statements(db).mark.run({ worktree, urgent });
}

export const staleWorktrees = (db: Db): Stale[] => statements(db).list.all();

export function markFresh(db: Db, worktree: string): void {
  db.delete(stale).where(eq(stale.worktree, worktree)).run();
}

/** Every work tree that has a finding, which may cite an event that is gone. */
export function markAllStale(db: Db): void {
  const rows = db.selectDistinct({ worktree: findings.worktree }).from(findings).all();
  markStale(
    db,
    rows.map(({ worktree }) => worktree),
  );
}

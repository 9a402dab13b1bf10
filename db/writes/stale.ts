import { eq } from "drizzle-orm";
import type { Db } from "@/db/open";
import { stale } from "@/db/schema/stale";

export function markStale(db: Db, worktrees: Iterable<string>): void {
  for (const worktree of worktrees) db.insert(stale).values({ worktree }).onConflictDoNothing().run();
}

export const staleWorktrees = (db: Db): string[] =>
  db
    .select()
    .from(stale)
    .all()
    .map(({ worktree }) => worktree);

export function markFresh(db: Db, worktree: string): void {
  db.delete(stale).where(eq(stale.worktree, worktree)).run();
}

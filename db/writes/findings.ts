import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import type { Finding, FindingKind } from "@/lib/events/finding";

/** Makes `current` the work tree's findings of one kind, and writes only what differs. */
export function replaceFindings(
  db: Db,
  worktree: string,
  kind: FindingKind,
  current: readonly Finding[],
): void {
  const stored = db
    .select()
    .from(findings)
    .where(and(eq(findings.worktree, worktree), eq(findings.kind, kind)))
    .all();
  const stale = new Map(stored.map((row) => [row.id, JSON.stringify(row)]));

  for (const { id, status, project: _, firstAt, lastAt, ...body } of current) {
    const row = { id, worktree, kind, status, firstAt, lastAt, body };
    if (stale.get(id) !== JSON.stringify(row)) {
      db.insert(findings).values(row).onConflictDoUpdate({ target: findings.id, set: row }).run();
    }
    stale.delete(id);
  }
  for (const id of stale.keys()) db.delete(findings).where(eq(findings.id, id)).run();
}

import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import type { Finding } from "@/domain/findings/finding";

const toRow = ({ id, status, project: worktree, firstAt, lastAt, ...body }: Finding) => ({
  id,
  worktree,
  kind: body.kind,
  status,
  detected: status,
  firstAt,
  lastAt,
  body,
});

export function saveFinding(db: Db, finding: Finding): void {
  const row = toRow(finding);
  db.insert(findings).values(row).onConflictDoUpdate({ target: findings.id, set: row }).run();
}

/** Makes `current` the work tree's findings of this kind, and writes only what differs. */
export function replaceFindings(db: Db, worktree: string, kind: string, current: readonly Finding[]): void {
  const stored = db
    .select()
    .from(findings)
    .where(and(eq(findings.worktree, worktree), eq(findings.kind, kind)))
    .all();
  const stale = new Map(stored.map((row) => [row.id, JSON.stringify({ ...row, status: row.detected })]));

  for (const finding of current) {
    if (stale.get(finding.id) !== JSON.stringify(toRow(finding))) saveFinding(db, finding);
    stale.delete(finding.id);
  }
  for (const id of stale.keys()) db.delete(findings).where(eq(findings.id, id)).run();
}

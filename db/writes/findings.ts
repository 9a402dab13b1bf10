import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { oncePerDb } from "@/db/statement";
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

const storedFrom = oncePerDb((db) => {
  const [worktree, kind, from] = ["worktree", "kind", "from"].map((name) => sql.placeholder(name));
  const wanted = sql`${findings.worktree} = ${worktree} and ${findings.kind} = ${kind} and ${findings.lastAt} >= ${from}`;
  return db.select().from(findings).where(wanted).prepare();
});

/**
 * Compares `current` with a work tree's stored findings of one kind: all, or those that last happened at `from` or
 * later. Returns those that are new or differ, and the ids of those that are missing.
 */
export function compareFindings(
  db: Db,
  { worktree, kind, from }: { worktree: string; kind: string; from?: Date },
  current: readonly Finding[],
): { changed: Finding[]; gone: string[] } {
  const rows = storedFrom(db).all({ worktree, kind, from: Number(from ?? -Infinity) });
  const stored = new Map(rows.map((row) => [row.id, JSON.stringify({ ...row, status: row.detected })]));
  const changed = current.filter((finding) => stored.get(finding.id) !== JSON.stringify(toRow(finding)));
  for (const { id } of current) stored.delete(id);
  return { changed, gone: [...stored.keys()] };
}

export function deleteFinding(db: Db, id: string): void {
  db.delete(findings).where(eq(findings.id, id)).run();
}

import { and, eq, ne, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { among } from "@/db/queries/match";
import { isMuted } from "@/db/queries/mutes";
import { dismissals } from "@/db/schema/dismissals";
import { findings } from "@/db/schema/findings";
import { listMutes, type Mutes } from "@/domain/findings/mutes";

/** A dismissal covers the rest of the incident. What happens again after this long is news. */
const DISMISSAL_MS = 24 * 3_600_000;

export function saveDismissal(db: Db, findingId: string, at: Date): void {
  db.insert(dismissals)
    .values({ findingId, at })
    .onConflictDoUpdate({ target: dismissals.findingId, set: { at } })
    .run();
}

export function removeDismissal(db: Db, findingId: string): void {
  db.delete(dismissals).where(eq(dismissals.findingId, findingId)).run();
}

/** Gives findings, some or all, the status that their rule found unless they are silenced. */
export function applySilences(
  db: Db,
  mutes: Mutes,
  only?: { worktree: string } | { ids: readonly string[] },
): void {
  const silenced = or(
    sql`${findings.lastAt} <= (select ${dismissals.at} + ${DISMISSAL_MS} from ${dismissals} where ${dismissals.findingId} = ${findings.id})`,
    isMuted(listMutes(mutes)),
  );
  const status = sql`iif(${silenced}, 'dismissed', ${findings.detected})`;
  db.update(findings)
    .set({ status })
    .where(
      and(
        only && ("ids" in only ? among(findings.id, only.ids) : eq(findings.worktree, only.worktree)),
        ne(findings.status, status),
      ),
    )
    .run();
}

import { and, count, eq, inArray, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import type { Mute } from "@/domain/findings/mutes";
import { within } from "./match";

export function isMuted(mutes: readonly Mute[]) {
  const valuesBy = (target: Mute["by"]) => mutes.flatMap(({ by, value }) => (by === target ? value : []));
  return or(
    inArray(findings.kind, valuesBy("kind")),
    inArray(sql`${findings.body} ->> 'hook'`, valuesBy("hook")),
    ...valuesBy("project").map((project) => within(findings.worktree, project)),
  );
}

/** How many findings under these mutes still have their cause. */
export function countHidden(db: Db, mutes: readonly Mute[]): number {
  if (mutes.length === 0) return 0;
  // Spelled out, since SQLite uses the partial index only for a constant.
  const hidden = and(sql`${findings.detected} = 'open'`, eq(findings.status, "dismissed"), isMuted(mutes));
  return db.select({ all: count() }).from(findings).where(hidden).get()?.all ?? 0;
}

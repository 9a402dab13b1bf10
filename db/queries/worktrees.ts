import { and, eq, gt, lt, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { hookTallies } from "@/db/schema/hook-runs";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";

/** A range, so that it goes by index: `0` is the character after `/`. */
export const worktreesInside = (db: Db, folder: string): string[] =>
  db
    .selectDistinct({ worktree: sessions.worktree })
    .from(sessions)
    .where(and(gt(sessions.worktree, `${folder}/`), lt(sessions.worktree, `${folder}0`)))
    .all()
    .flatMap(({ worktree }) => worktree ?? []);

export const isKnownWorktree = (db: Db, worktree: string): boolean =>
  db.select({ id: sessions.id }).from(sessions).where(eq(sessions.worktree, worktree)).get() !== undefined;

const toldSince = oncePerDb((db) => {
  const since = sql.placeholder("since");
  const told = sql`
    select ${hookTallies.sessionId} from ${hookTallies} indexed by hook_tallies_recent
    where ${hookTallies.lastAt} >= ${since}
      and (${hookTallies.contextChars} > 0 or ${hookTallies.rewrites} > 0 or ${hookTallies.verdict} = 'blocked')
    union
    select ${events.sessionId} from ${events} indexed by events_kind
    where ${events.kind} = 'stop.block' and ${events.at} >= ${since}`;
  return db
    .select({ worktree: sessions.worktree })
    .from(sessions)
    .where(sql`${sessions.id} in (${told})`)
    .prepare();
});

/** Those in which a hook has said something to a session at this time or later. */
export const worktreesToldSince = (db: Db, since: number) =>
  toldSince(db)
    .all({ since })
    .map(({ worktree }) => worktree);

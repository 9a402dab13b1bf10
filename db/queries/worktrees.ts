import { and, eq, gt, lt } from "drizzle-orm";
import type { Db } from "@/db/open";
import { sessions } from "@/db/schema/sessions";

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

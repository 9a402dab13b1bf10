import { and, gt, max, min, ne } from "drizzle-orm";
import type { Db } from "@/db/open";
import { startsWith } from "@/db/queries/match";
import { cursors } from "@/db/schema/cursors";
import { observations } from "@/db/schema/observations";
import { oncePerDb } from "@/db/statement";
import { hashId } from "@/domain/text/hash";
import { cursorStore } from "./cursors";

const PREFIX = "examined:";
const NO_NEWS = 8.64e15;

const storeOf = oncePerDb(cursorStore);

/**
 * Notes how much of the log a work tree's rules have now seen. Returns the earliest time that any session has had
 * news of since they last ran, and no later than `since`. Undefined if they never ran.
 */
export function markExamined(db: Db, worktree: string, since?: Date): Date | undefined {
  const path = PREFIX + hashId(worktree);
  const seen = storeOf(db).peek(path)?.offset;
  const offset =
    db
      .select({ seq: max(observations.seq) })
      .from(observations)
      .get()?.seq ?? 0;
  if (offset !== seen) storeOf(db).save({ path, stamp: "", offset, tail: "", memory: {} });
  if (seen === undefined) return undefined;
  const news = db
    .select({ at: min(observations.at) })
    .from(observations)
    .where(and(gt(observations.seq, seen), ne(observations.sessionId, "")))
    .get();
  return new Date(Math.min(Number(news?.at ?? NO_NEWS), Number(since ?? NO_NEWS)));
}

export const clearExamined = (db: Db) =>
  void db.delete(cursors).where(startsWith(cursors.path, PREFIX)).run();

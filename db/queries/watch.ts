import { and, eq, inArray, isNotNull, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { folders } from "@/db/schema/folders";
import { loops } from "@/db/schema/loops";
import { processes } from "@/db/schema/processes";
import { sessions } from "@/db/schema/sessions";
import { isLocal } from "./sessions";

/* What the scans must look at. `ids` narrows each to those sessions and the live ones; without it, all. */

const watched = (ids?: readonly string[]) =>
  and(
    isLocal,
    ids &&
      or(
        eq(sessions.status, "live"),
        sql`${sessions.id} in (select value from json_each(${JSON.stringify(ids)}))`,
      ),
  );

export function sessionsToWatch(db: Db, ids?: readonly string[]) {
  const { id, status, lastEventAt, openedAt, closedAt, project, worktree, transcript, taskList } = sessions;
  return db
    .select({ id, status, lastEventAt, openedAt, closedAt, project, worktree, transcript, taskList })
    .from(sessions)
    .where(watched(ids))
    .all();
}

export const processesToWatch = (db: Db, ids?: readonly string[]) =>
  db
    .select()
    .from(processes)
    .where(
      ids && inArray(processes.sessionId, db.select({ id: sessions.id }).from(sessions).where(watched(ids))),
    )
    .all();

export const holdsAnySession = (db: Db, { pid, start }: { pid: number; start: string }): boolean =>
  db
    .select({ pid: processes.pid })
    .from(processes)
    .where(and(eq(processes.pid, pid), eq(processes.start, start)))
    .get() !== undefined;

/** Each folder in which a hook may have run, with the work tree of the session that it ran for. */
export const foldersToWatch = (db: Db, ids?: readonly string[]) =>
  db
    .selectDistinct({ folder: folders.path, worktree: sql<string>`${sessions.worktree}` })
    .from(sessions)
    .innerJoin(folders, eq(folders.sessionId, sessions.id))
    .where(and(isNotNull(sessions.worktree), watched(ids)))
    .all();

/** Work trees whose findings may change with time alone. */
export const unsettledWorktrees = (db: Db): string[] =>
  db
    .select({ worktree: sql<string>`${sessions.worktree}` })
    .from(sessions)
    .where(and(eq(sessions.status, "live"), isNotNull(sessions.worktree)))
    .union(db.select({ worktree: findings.worktree }).from(findings).where(eq(findings.detected, "open")))
    .union(db.select({ worktree: loops.worktree }).from(loops).where(eq(loops.status, "active")))
    .all()
    .map(({ worktree }) => worktree);

/** Changes whenever this connection or any other has written. */
export const revisionOf = (db: Db): string =>
  db.values(sql`select total_changes(), data_version from pragma_data_version`).join();

import { and, eq, inArray, isNotNull, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { folders } from "@/db/schema/folders";
import { loops } from "@/db/schema/loops";
import { processes } from "@/db/schema/processes";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import { isLocal } from "./sessions";

/* What the scans must look at. `ids` narrows each to those sessions and the live ones; without it, all. */

const watched = and(
  isLocal,
  or(
    eq(sessions.status, "live"),
    sql`${sessions.id} in (select value from json_each(${sql.placeholder("ids")}))`,
  ),
);

type Select<Row> = { prepare(): { all(values?: Record<string, unknown>): Row[] } };

/** `query` is given the condition on sessions, and whether that narrows them. */
function watch<Row>(query: (db: Db, which: SQL | undefined, narrowed: boolean) => Select<Row>) {
  const some = oncePerDb((db) => query(db, watched, true).prepare());
  const all = oncePerDb((db) => query(db, isLocal, false).prepare());
  return (db: Db, ids?: readonly string[]) =>
    ids ? some(db).all({ ids: JSON.stringify(ids) }) : all(db).all();
}

export const sessionsToWatch = watch((db, which) => {
  const { id, status, lastEventAt, openedAt, closedAt, project, worktree, transcript, taskList } = sessions;
  return db
    .select({ id, status, lastEventAt, openedAt, closedAt, project, worktree, transcript, taskList })
    .from(sessions)
    .where(which);
});

export const getSessionPlace = (db: Db, id: string) =>
  db
    .select({ id: sessions.id, transcript: sessions.transcript })
    .from(sessions)
    .where(eq(sessions.id, id))
    .get();

export const projectsToWatch = watch((db, which) =>
  db.selectDistinct({ project: sessions.project }).from(sessions).where(which),
);

export const processesToWatch = watch((db, which, narrowed) =>
  db
    .select()
    .from(processes)
    .where(
      narrowed
        ? inArray(processes.sessionId, db.select({ id: sessions.id }).from(sessions).where(which))
        : undefined,
    ),
);

export const holdsAnySession = (db: Db, { pid, start }: { pid: number; start: string }): boolean =>
  db
    .select({ pid: processes.pid })
    .from(processes)
    .where(and(eq(processes.pid, pid), eq(processes.start, start)))
    .get() !== undefined;

/** Each folder in which a hook may have run, with the work tree of the session that it ran for. */
export const foldersToWatch = watch((db, which) =>
  db
    .selectDistinct({ folder: folders.path, worktree: sql<string>`${sessions.worktree}` })
    .from(sessions)
    .innerJoin(folders, eq(folders.sessionId, sessions.id))
    .where(and(isNotNull(sessions.worktree), which)),
);

/** Work trees in which a session may be running. */
export const busyWorktrees = (db: Db): string[] =>
  db
    .selectDistinct({ worktree: sql<string>`${sessions.worktree}` })
    .from(sessions)
    .where(and(inArray(sessions.status, ["live", "unknown"]), isLocal, isNotNull(sessions.worktree)))
    .all()
    .map(({ worktree }) => worktree);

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

const revision = oncePerDb((db) =>
  db.$client.prepare("select total_changes() || ',' || data_version from pragma_data_version").pluck(),
);

/** Changes whenever this connection or any other has written. */
export const revisionOf = (db: Db): string => String(revision(db).get());

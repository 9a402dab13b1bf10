import { and, desc, eq, inArray, isNull, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { sessions } from "@/db/schema/sessions";
import { taskVersions } from "@/db/schema/tasks";
import { groupBy } from "@/domain/collections";
import { configFolderOf, presentStates, type TaskVersion } from "@/domain/sessions/task";
import { compareNaturally } from "@/domain/text/version";
import { onlyMatch, startsWith } from "./match";
import { inProject } from "./sessions";

export interface TaskFilter {
  project?: string;
  worktree?: string;
  list?: string;
  path?: string;
  states?: readonly TaskVersion["state"][];
}

const listOfSession = sql<string>`coalesce(${sessions.taskList}, ${sessions.id})`;

const usedBy = (db: Db, which: SQL | undefined) =>
  or(
    inArray(taskVersions.list, db.select({ list: listOfSession }).from(sessions).where(which)),
    inArray(taskVersions.sessionId, db.select({ id: sessions.id }).from(sessions).where(which)),
  );

const unclaimedIn = (config: string) =>
  and(startsWith(taskVersions.path, `${config}/tasks/`), isNull(taskVersions.sessionId));

/** Oldest first. A project or work tree has the whole of every list that one of its sessions uses. */
export const listTaskVersions = (db: Db, filter: TaskFilter = {}): TaskVersion[] =>
  db
    .select()
    .from(taskVersions)
    .where(
      and(
        filter.project === undefined ? undefined : usedBy(db, inProject(filter.project)),
        filter.worktree === undefined
          ? undefined
          : or(usedBy(db, eq(sessions.worktree, filter.worktree)), unclaimedIn(filter.worktree)),
        filter.list === undefined ? undefined : eq(taskVersions.list, filter.list),
        filter.path === undefined ? undefined : eq(taskVersions.path, filter.path),
        filter.states && inArray(taskVersions.state, filter.states),
      ),
    )
    .orderBy(taskVersions.writtenAt, taskVersions.eventId)
    .all();

/** The version with this whole or shortened id. A task's own id will do while only one such was overwritten. */
export function findTaskVersion(db: Db, id: string): TaskVersion {
  const select = (where?: SQL) => db.select().from(taskVersions).where(where).limit(2).all();
  const [lost, another] = select(and(eq(taskVersions.taskId, id), eq(taskVersions.state, "overwritten")));
  if (lost && !another) return lost;
  // A task's number is too short to be taken for the start of a version's id.
  const candidates = /^\d{1,5}$/.test(id) ? [] : select(startsWith(taskVersions.id, id));
  return onlyMatch(candidates, id, { noun: "version of a task", list: "tasks" });
}

/** For each list that is believed to have files, which versions they hold. */
export const presentVersions = (db: Db, lists?: readonly string[]) =>
  db
    .select({
      list: taskVersions.list,
      id: taskVersions.id,
      path: taskVersions.path,
      sessionId: taskVersions.sessionId,
    })
    .from(taskVersions)
    .where(and(inArray(taskVersions.state, presentStates), lists && inArray(taskVersions.list, lists)))
    .orderBy(taskVersions.id)
    .all();

/** The sessions that use a list of this name, in whatever config dir, the most recently active first. */
export const sessionsOfList = (db: Db, list: string) =>
  db
    .select({
      id: sessions.id,
      worktree: sessions.worktree,
      clientVersion: sessions.clientVersion,
      transcript: sessions.transcript,
    })
    .from(sessions)
    .where(or(eq(sessions.taskList, list), eq(sessions.id, list)))
    .orderBy(desc(sessions.lastEventAt))
    .all();

/** List by list, the one written to last first; in a list, by task id, the newest version first. */
export function byList(oldestFirst: readonly TaskVersion[]): [string, TaskVersion[]][] {
  const lists = groupBy(oldestFirst.toReversed(), ({ list, path }) => `${configFolderOf(path)}/${list}`);
  return Array.from(lists.values(), (versions) => [
    versions[0].list,
    versions.toSorted((a, b) => compareNaturally(a.taskId, b.taskId)),
  ]);
}

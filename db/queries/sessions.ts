import { and, desc, eq, inArray, isNotNull, not, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import { IMPORTED, type Session, type SessionStatus } from "@/domain/sessions/session";
import { hasWords, onlyMatch, startsWith, within } from "./match";
import { beyond, type Page, type PageRequest, rowsFor, toPage } from "./page";

export const sessionTitle = sql<string | null>`coalesce(${sessions.title}, ${sessions.firstPrompt})`;

const select = (db: Db) =>
  db
    .select({
      id: sessions.id,
      project: sessions.project,
      status: sessions.status,
      startedAt: sessions.startedAt,
      lastEventAt: sessions.lastEventAt,
      title: sessionTitle,
      activity: sessions.activity,
      worktree: sessions.worktree,
      repository: sessions.repository,
      branch: sessions.branch,
      parentId: sessions.parentId,
      clientVersion: sessions.clientVersion,
      transcript: sessions.transcript,
      launches: sessions.launches,
      goals: sessions.goals,
      eventCount: sessions.eventCount,
      tokens: sessions.tokens,
      costUsd: sessions.costUsd,
    })
    .from(sessions);

export interface SessionFilter extends PageRequest {
  /** A folder: sessions started in it or below it. */
  project?: string;
  worktree?: string;
  ids?: readonly string[];
  /** An imported session has no status here, so this leaves those out. */
  parentIds?: readonly string[];
  statuses?: readonly SessionStatus[];
  /** Those whose life overlaps these times. */
  during?: { from: number; to: number };
  isLive?: boolean;
  withGoals?: boolean;
  /** For lists that people read. See `isLoneEnd`. */
  withoutLoneEnds?: boolean;
  /** Words that must each be in its title, id, project or branch. */
  text?: string;
}

const described = sql`concat_ws(' ', ${sessions.id}, ${sessions.title}, ${sessions.firstPrompt}, ${sessions.project}, ${sessions.branch})`;

/** Not imported from another machine. */
export const isLocal = sql`coalesce(${sessions.worktree}, '') not glob ${`${IMPORTED}*`}`;

/** Commands such as `claude plugin install` fire a SessionEnd, and so its hooks, for a session that never began. */
export const isLoneEnd = sql`(
  ${sessions.openedAt} is null and ${sessions.closedAt} is not null and ${sessions.eventCount} <= (
    select count(*) from events where session_id = sessions.id and kind in ('SessionEnd', 'hook.run')
  )
)`;

const live = sql`(${isLocal} and ${sessions.status} = 'live')`;

export const inProject = (project: string) =>
  or(within(sessions.project, project), eq(sessions.worktree, project));

/** Most sessions have ended. SQLite must be told, or it sorts them all to find the latest few. */
function hasStatus(statuses: readonly SessionStatus[]) {
  const condition = inArray(sessions.status, statuses);
  return statuses.includes("ended") ? sql`likely(${condition})` : condition;
}

/** The most recently active first. */
export function listSessions(db: Db, filter: SessionFilter = {}): Page<Session> {
  const { project, worktree, ids, parentIds, statuses, isLive, during, text, cursor } = filter;
  const query = select(db)
    .where(
      and(
        project === undefined ? undefined : inProject(project),
        worktree === undefined ? undefined : eq(sessions.worktree, worktree),
        ids && inArray(sessions.id, ids),
        during && sql`${sessions.lastEventAt} >= ${during.from} and ${sessions.startedAt} <= ${during.to}`,
        filter.withGoals ? isNotNull(sessions.goals) : undefined,
        filter.withoutLoneEnds ? not(isLoneEnd) : undefined,
        isLive === undefined ? undefined : isLive ? live : not(live),
        parentIds && inArray(sessions.parentId, parentIds),
        hasWords(described, text ?? ""),
        statuses && and(isLocal, hasStatus(statuses)),
        beyond(cursor, sessions.lastEventAt, sessions.id, "desc"),
      ),
    )
    .orderBy(desc(sessions.lastEventAt), desc(sessions.id))
    .limit(rowsFor(filter));
  return toPage(query.all(), filter, (session) => session.lastEventAt);
}

/** The first page has every live session, however long it has been quiet. The limit is on the others. */
export function listLiveFirst(db: Db, filter: SessionFilter): Page<Session> {
  const first = filter.cursor ? [] : listSessions(db, { ...filter, isLive: true, limit: undefined }).items;
  const { items, next } = listSessions(db, { ...filter, isLive: false });
  return { items: [...first, ...items], next };
}

const activeSince = oncePerDb((db) => {
  const [worktree, since] = ["worktree", "since"].map((name) => sql.placeholder(name));
  // Each half has its index. The plus keeps SQLite from walking the work tree's for the second.
  const active = sql`${sessions.id} in (
    select id from sessions where worktree = ${worktree} and last_event_at >= ${since}
    union all select id from sessions where status in ('live', 'unknown') and +worktree = ${worktree}
  )`;
  return select(db).where(active).orderBy(desc(sessions.lastEventAt), desc(sessions.id)).prepare();
});

/** A work tree's sessions that have an event since this time or are not over, the most recently active first. */
export const sessionsActiveSince = (db: Db, worktree: string, since: Date): Session[] =>
  activeSince(db).all({ worktree, since: +since });

const withId = oncePerDb((db) =>
  select(db)
    .where(eq(sessions.id, sql.placeholder("id")))
    .prepare(),
);

export const getSession = (db: Db, id: string): Session | undefined => withId(db).get({ id });

/** The session with this whole or shortened id. */
export function findSession(db: Db, id: string): Session {
  const candidates = select(db).where(startsWith(sessions.id, id)).orderBy(sessions.id).limit(2).all();
  return onlyMatch(candidates, id, { noun: "session", list: "sessions" });
}

/** Like `findSession`, but also of a session that is known only by what scripts have emitted for it. */
export function findSessionId(db: Db, id: string): string {
  const candidates = db
    .select({ id: sessions.id })
    .from(sessions)
    .where(startsWith(sessions.id, id))
    .union(
      db
        .selectDistinct({ id: sql<string>`${events.sessionId}` })
        .from(events)
        .where(startsWith(events.sessionId, id)),
    )
    .all();
  return onlyMatch(candidates, id, { noun: "session", list: "sessions" }).id;
}

import { and, asc, desc, eq, gt, gte, inArray, lte, max, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events, IS_OPENING } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import type { Event, EventRow } from "@/domain/events/event";
import { sources } from "@/domain/events/observation";
import type { Narrowing } from "@/domain/findings/history";
import { among, contains } from "./match";
import { beyond, type Page, type PageRequest, rowsFor, toPage } from "./page";
import { inProject } from "./sessions";

const head = {
  id: events.id,
  at: events.at,
  sessionId: events.sessionId,
  agentId: events.agentId,
  kind: events.kind,
};

const { label, tool, toolUseId, file, failed, durationMs, tokens } = events;
export const rowColumns = { ...head, label, tool, toolUseId, file, failed, durationMs, tokens };

export const eventData = sql`coalesce(${events.merged}, ${observations.data})`.mapWith(observations.data);

const select = (db: Db) =>
  db
    .select({ ...head, data: eventData })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation));

export interface EventFilter extends Narrowing {
  project?: string;
  worktree?: string;
  kinds?: readonly string[];
}

/** What follows the last slash: `rtrim` strips every character but that one. */
const fileName = sql`substr(${events.file}, length(rtrim(${events.file}, replace(${events.file}, '/', ''))) + 1)`;

function matching(db: Db, filter: EventFilter) {
  const { sessionId, sessionIds, project, worktree, kinds, tools, mentioning, fileNames, failed, from, to } =
    filter;
  const allIds = () => db.select({ id: sessions.id }).from(sessions);
  return and(
    sessionId === undefined ? undefined : eq(events.sessionId, sessionId),
    sessionIds && among(events.sessionId, sessionIds),
    project === undefined ? undefined : inArray(events.sessionId, allIds().where(inProject(project))),
    worktree === undefined
      ? undefined
      : inArray(events.sessionId, allIds().where(eq(sessions.worktree, worktree))),
    kinds && inArray(events.kind, kinds),
    tools && inArray(events.tool, tools),
    mentioning && or(...mentioning.map((word) => contains(events.label, word))),
    filter.openings && IS_OPENING,
    fileNames && among(fileName, fileNames),
    failed === undefined ? undefined : eq(events.failed, failed),
    from && gte(events.at, from),
    to && lte(events.at, to),
  );
}

/** Below this many events of some kinds, to read them all is quicker than to ask each session of a project. */
const FEW = 200;

function indexFor(db: Db, { sessionId, sessionIds, kinds, openings, from, to }: EventFilter): string {
  if (openings) return "events_opening";
  if (!kinds) return "events_session";
  if ((sessionId ?? sessionIds) !== undefined) return "events_session_kind";
  const ofKinds = sql`select 1 from ${events} indexed by events_kind where ${matching(db, { kinds, from, to })}`;
  return db.get(sql`${ofKinds} limit 1 offset ${FEW}`) ? "events_session_kind" : "events_kind";
}

/**
 * With no statistics, SQLite picks whichever index spares it a sort, and walks every other session's events to
 * find these. So the index is named.
 */
function onPage(db: Db, filter: EventFilter & PageRequest) {
  const { sessionId, sessionIds, project, worktree, kinds, cursor, limit, latest } = filter;
  const wanted = and(matching(db, filter), beyond(cursor, events.at, events.id, "asc"));
  if ((sessionId ?? sessionIds ?? project ?? worktree) === undefined || kinds?.length === 0) return wanted;
  const index = sql.raw(indexFor(db, filter));
  const first = limit === undefined ? undefined : sql`order by ${events.at}, ${events.id} limit ${limit + 1}`;
  const last =
    latest === undefined ? undefined : sql`order by ${events.at} desc, ${events.id} desc limit ${latest}`;
  return sql`${events.id} in (select ${events.id} from ${events} indexed by ${index} where ${wanted} ${last ?? first})`;
}

/** In the order in which they happened. */
export function listEvents(db: Db, filter: EventFilter & PageRequest = {}): Page<Event> {
  const query = select(db)
    .where(onPage(db, filter))
    .orderBy(asc(events.at), asc(events.id))
    .limit(rowsFor(filter));
  return toPage(query.all(), filter, (event) => event.at);
}

/** Like `listEvents`, with each event's digest in place of its data. */
export function listEventRows(db: Db, filter: EventFilter & PageRequest): Page<EventRow> {
  const query = db
    .select(rowColumns)
    .from(events)
    .where(onPage(db, filter))
    .orderBy(asc(events.at), asc(events.id))
    .limit(rowsFor(filter));
  return toPage(query.all(), filter, (event) => event.at);
}

/** In the order in which they were recorded, which is the order to follow them in: ids only grow. */
export const eventsAfter = (db: Db, id: number, filter: EventFilter, limit: number): Event[] =>
  select(db)
    .where(and(gt(events.id, id), matching(db, filter)))
    .orderBy(asc(events.id))
    .limit(limit)
    .all();

const withId = oncePerDb((db) =>
  select(db)
    .where(eq(events.id, sql.placeholder("id")))
    .prepare(),
);

export const getEvent = (db: Db, id: number): Event | undefined => withId(db).get({ id });

export const lastPayload = (db: Db, sessionId: string): EventRow | undefined =>
  db
    .select(rowColumns)
    .from(events)
    .where(and(eq(events.sessionId, sessionId), sql`${events.seenBy} & ${1 << sources.indexOf("payload")}`))
    .orderBy(desc(events.at), desc(events.id))
    .limit(1)
    .get();

const tokensBetween = oncePerDb((db) => {
  const [sessionId, from, to] = ["sessionId", "from", "to"].map((name) => sql.placeholder(name));
  return db
    .select({ tokens: sql<number>`total(${events.tokens})` })
    .from(events)
    .where(
      sql`${events.sessionId} = ${sessionId} and ${events.kind} = 'model.reply' and ${events.at} between ${from} and ${to}`,
    )
    .prepare();
});

export const replyTokens = (db: Db, sessionId: string, from: Date, to?: Date): number =>
  tokensBetween(db).get({ sessionId, from: +from, to: Number(to ?? Infinity) })?.tokens ?? 0;

export const lastEventId = (db: Db): number =>
  db
    .select({ id: max(events.id) })
    .from(events)
    .get()?.id ?? 0;

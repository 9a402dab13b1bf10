import { and, asc, desc, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { findings } from "@/db/schema/findings";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import type { EventRow } from "@/domain/events/event";
import { rowColumns } from "./events";

/** An event, and where its source first reported it: a name for it that no later observation changes. */
export type PlacedEvent = EventRow & { origin: string };

export type ForwardReader = ReturnType<typeof forwardReader>;

const given = sql.placeholder;
const origin = sql<string>`${observations.source} || ' ' || ${observations.position} || ' ' || ${observations.at}`;

/** What `hookscope forward` asks, each in one step of an index. Times are in milliseconds. */
export function forwardReader(db: Db) {
  const select = (...conditions: SQL[]) =>
    db
      .select({ ...rowColumns, origin })
      .from(events)
      .crossJoin(observations)
      .where(and(eq(observations.seq, events.id), ...conditions));
  const ofSession = eq(events.sessionId, given("sessionId"));
  const between = sql`${events.at} between ${given("from")} and ${given("to")}`;
  const ofKind = [ofSession, eq(events.kind, given("kind")), between, isNull(events.agentId)];

  const withId = select(eq(events.id, given("id"))).prepare();
  const withKey = select(ofSession, eq(events.key, given("key"))).prepare();
  const first = select(...ofKind)
    .orderBy(asc(events.at))
    .limit(1)
    .prepare();
  const last = select(...ofKind)
    .orderBy(desc(events.at))
    .limit(1)
    .prepare();
  const lastOfAll = select(ofSession, between).orderBy(desc(events.at)).limit(1).prepare();

  // Revisions are indexed only within a session, so the log leads the way to them.
  const revised = db
    .select({ id: events.id, kind: events.kind, revision: observations.seq })
    .from(observations)
    .crossJoin(events)
    .where(
      sql`${observations.seq} > ${given("after")} and ${observations.seq} <= ${given("upTo")}
        and ${events.sessionId} is nullif(${observations.sessionId}, '') and ${events.revision} = ${observations.seq}`,
    )
    .orderBy(asc(observations.seq))
    .limit(given("limit"))
    .prepare();
  const originAt = db
    .select({ origin })
    .from(observations)
    .where(eq(observations.seq, given("seq")))
    .prepare();
  const { project, worktree, clientVersion, title, status, activity, lastEventAt, closedAt } = sessions;
  const session = db
    .select({ project, worktree, clientVersion, title, status, activity, lastEventAt, closedAt })
    .from(sessions)
    .where(eq(sessions.id, given("id")))
    .prepare();

  return {
    event: (id: number): PlacedEvent | undefined => withId.get({ id }),
    /** The event of one kind that a tool call has. */
    ofCall: (sessionId: string | null, kind: string, toolUseId: string): PlacedEvent | undefined =>
      withKey.get({ sessionId, key: `${kind}:${toolUseId}` }),
    /** These two leave out what subagents did. */
    first: (sessionId: string | null, kind: string, from: number, to = Infinity): PlacedEvent | undefined =>
      first.get({ sessionId, kind, from, to }),
    last: (sessionId: string | null, kind: string, from: number, to = Infinity): PlacedEvent | undefined =>
      last.get({ sessionId, kind, from, to }),
    lastOfAll: (sessionId: string | null, from: number, to: number): PlacedEvent | undefined =>
      lastOfAll.get({ sessionId, from, to }),
    session: (id: string | null) => session.get({ id }),

    /** The events that were made or last added to by a stretch of the log, in its order. */
    revised: (after: number, upTo: number, limit: number) => revised.all({ after, upTo, limit }),
    originAt: (seq: number) => originAt.get({ seq })?.origin,
    /** The highest `seq` that was ever given out. Retention does not lower it. */
    head: () =>
      db.get<{ seq: number } | undefined>(sql`select seq from sqlite_sequence where name = 'observations'`)
        ?.seq ?? 0,

    /** What tells one state of each finding from another, without its story. */
    findingStates: () =>
      db
        .select({
          id: findings.id,
          project: findings.worktree,
          status: findings.status,
          count: sql<number>`${findings.body} ->> 'count'`,
        })
        .from(findings)
        .orderBy(asc(findings.lastAt), asc(findings.id))
        .all(),
    findings: (ids: string[]) => db.select().from(findings).where(inArray(findings.id, ids)).all(),
  };
}

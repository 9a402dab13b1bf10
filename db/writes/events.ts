import { and, asc, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { eventData } from "@/db/queries/events";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { placeholdersOf } from "./placeholders";

export type StoredEvent = typeof events.$inferSelect;

const given = sql.placeholder;

export function eventWriter(db: Db) {
  const { id, ...columns } = placeholdersOf(events);
  const insert = db
    .insert(events)
    .values({ id, ...columns })
    .prepare();
  const update = db
    .update(events)
    .set(columns)
    .where(eq(events.id, given("id")))
    .prepare();
  const ofSession = sql`${events.sessionId} is ${given("sessionId")}`;
  const where = (...conditions: SQL[]) =>
    db
      .select()
      .from(events)
      .where(and(ofSession, ...conditions));
  const keyed = where(eq(events.key, given("key"))).prepare();
  const alike = where(
    eq(events.kind, given("kind")),
    sql`${events.at} between ${given("from")} and ${given("to")}`,
    sql`${events.likeness} = coalesce(${given("likeness")}, ${events.likeness})`,
    sql`${events.seenBy} & ${given("source")} = 0`,
  )
    .orderBy(asc(events.at), asc(events.id))
    .prepare();
  const data = db
    .select({ data: eventData })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .where(eq(events.id, given("id")))
    .prepare();

  return {
    insert: (event: StoredEvent) => void insert.run(event),
    update: (event: StoredEvent) => void update.run(event),
    withKey: (sessionId: string | null, key: string) => keyed.get({ sessionId, key }),
    /** Events like this one, between two times, that the source with this bit has not seen, oldest first. A null likeness is any. */
    unseenBy: (
      source: number,
      { sessionId, kind, likeness }: Pick<StoredEvent, "sessionId" | "kind" | "likeness">,
      from: number,
      to: number,
    ) => alike.all({ sessionId, kind, likeness, source, from, to }),
    dataOf: (id: number) => data.get({ id })?.data ?? {},
  };
}

export type EventWriter = ReturnType<typeof eventWriter>;

import { and, asc, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { eventData } from "@/db/queries/events";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { prepareRead, prepareWrite } from "@/db/statement";
import { placeholdersOf } from "./placeholders";

export type StoredEvent = typeof events.$inferSelect;

const given = sql.placeholder;

export function eventWriter(db: Db) {
  const { id, ...columns } = placeholdersOf(events);
  const insert = prepareWrite(db, db.insert(events).values({ id, ...columns }));
  const update = prepareWrite(
    db,
    db
      .update(events)
      .set(columns)
      .where(eq(events.id, given("id"))),
  );
  const ofSession = sql`${events.sessionId} is ${given("sessionId")}`;
  const where = (...conditions: SQL[]) =>
    db
      .select()
      .from(events)
      .where(and(ofSession, ...conditions));
  const keyed = prepareRead(db, where(eq(events.key, given("key"))));
  const alike = prepareRead(
    db,
    where(
      eq(events.kind, given("kind")),
      sql`${events.at} between ${given("from")} and ${given("to")}`,
      sql`${events.likeness} = coalesce(${given("likeness")}, ${events.likeness})`,
      sql`${events.seenBy} & ${given("source")} = 0`,
    ).orderBy(asc(events.at), asc(events.id)),
  );
  const data = db
    .select({ data: eventData })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .where(eq(events.id, given("id")))
    .prepare();

  return {
    insert: (event: StoredEvent) => void insert(event),
    update: (event: StoredEvent) => void update(event),
    withKey: (sessionId: string | null, key: string) => keyed({ sessionId, key })[0],
    /** Events like this one, between two times, that the source with this bit has not seen, oldest first. A null likeness is any. */
    unseenBy: (
      source: number,
      { sessionId, kind, likeness }: Pick<StoredEvent, "sessionId" | "kind" | "likeness">,
      from: number,
      to: number,
    ) => alike({ sessionId, kind, likeness, source, from, to }),
    dataOf: (id: number) => data.get({ id })?.data ?? {},
  };
}

export type EventWriter = ReturnType<typeof eventWriter>;

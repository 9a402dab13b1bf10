import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { oncePerDb } from "@/db/statement";
import { type Marks, type Session, sparkline } from "@/domain/sessions/session";

/* Each reads a bounded number of index entries, however long the session. */

const given = sql.placeholder;

const timesOf = (sessionId: unknown) => sql`from ${events} where ${events.sessionId} = ${sessionId}`;

const countsOfSlices = oncePerDb((db) => {
  const inSlice = sql`${events.at} >= slice.value and ${events.at} < slice.value + ${given("width")}`;
  // SQLite compiles a query again at each run if its limit is a parameter.
  const full = sql.raw(`${sparkline.full}`);
  const count = sql`select count(*) from (select 1 ${timesOf(given("id"))} and ${inSlice} limit ${full})`;
  const counts = sql`json_group_array((${count}))`.mapWith((json): number[] => JSON.parse(json));
  return db
    .select({ counts })
    .from(sql`json_each(${given("starts")}) as slice`)
    .prepare();
});

/** How many events fell in each equal slice of a session's life, counting no further than `sparkline.full`. */
export function sparklineOf(db: Db, { id, startedAt, lastEventAt }: Session): number[] {
  const width = (+lastEventAt + 1 - +startedAt) / sparkline.slices;
  const starts = Array.from({ length: sparkline.slices }, (_, slice) => +startedAt + slice * width);
  return countsOfSlices(db)
    .all({ id, width, starts: JSON.stringify(starts) })
    .flatMap(({ counts }) => counts);
}

const MOST_MARKS = 400;

/** When a session was active between two times: at every event or, if those are too many, at a sample. */
export function marksOf(db: Db, sessionId: string, from: number, to: number): Marks {
  const sample = (stepMs: number) => {
    const firstFrom = (time: unknown) =>
      sql`(select min(${events.at}) ${timesOf(sessionId)} and ${events.at} between ${time} and ${to})`;
    const times = db.values<[number]>(sql`
      with recursive marks(time) as (
        select ${firstFrom(from)}
        union all
        select ${firstFrom(sql`time + ${stepMs}`)} from marks where time is not null
        limit ${MOST_MARKS + 1}
      ) select time from marks where time is not null`);
    return { times: times.flat(), stepMs };
  };
  const every = sample(1);
  const [first = from] = every.times;
  return every.times.length > MOST_MARKS ? sample(Math.ceil((to + 1 - first) / MOST_MARKS)) : every;
}

export const timeOfEvent = (db: Db, id: number): number | undefined =>
  db.select({ at: events.at }).from(events).where(eq(events.id, id)).get()?.at.getTime();

import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { type Marks, type Session, sparkline } from "@/lib/events/session";

/* Each reads a bounded number of index entries, however long the session. */

const timesOf = (sessionId: string) => sql`from ${events} where ${events.sessionId} = ${sessionId}`;

/** How many events fell in each equal slice of a session's life, counting no further than `sparkline.full`. */
export function pulseOf(db: Db, { id, startedAt, lastEventAt }: Session): number[] {
  const { slices, full } = sparkline;
  const width = (+lastEventAt + 1 - +startedAt) / slices;
  const starts = Array.from({ length: slices }, (_, slice) => +startedAt + slice * width);
  const counts = db.values<[number]>(sql`
    select (
      select count(*) from (
        select 1 ${timesOf(id)} and ${events.at} >= slice.value and ${events.at} < slice.value + ${width}
        limit ${full}
      )
    ) from json_each(${JSON.stringify(starts)}) as slice`);
  return counts.flat();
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

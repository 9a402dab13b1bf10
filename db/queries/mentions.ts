import { and, eq, gte, inArray, isNull, lte, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import type { EventRow } from "@/domain/events/event";
import { SEARCH_REACH, type SearchNarrowing } from "@/domain/findings/history";
import { rowColumns } from "./events";
import { firstRowidAt, ID_BITS } from "./search-index";

/** The events that have every word of some probe, oldest first: the first and the last of a bounded time. */
export function listMentions(db: Db, probes: readonly string[][], narrowing: SearchNarrowing): EventRow[] {
  const { kinds, tools, sessionId, to } = narrowing;
  const match = probes
    .filter((words) => words.length > 0)
    .map((words) => `(${words.map((word) => `"${word}"`).join(" AND ")})`)
    .join(" OR ");
  if (!match) return [];
  const from = new Date(+to - SEARCH_REACH.ms);
  const wanted = and(
    inArray(events.kind, kinds),
    tools && or(isNull(events.tool), inArray(events.tool, tools)),
    sessionId === undefined ? undefined : eq(events.sessionId, sessionId),
    gte(events.at, from),
    lte(events.at, to),
  );
  const idsFrom = (end: "asc" | "desc") =>
    db
      .values<[number]>(sql`
        select ${events.id} from search cross join ${events} on ${events.id} = search.rowid & ${2 ** ID_BITS - 1}
        where search match ${match} and search.rowid >= ${firstRowidAt(+from)}
          and search.rowid < ${firstRowidAt(+to + 1000)} and ${wanted}
        order by search.rowid ${sql.raw(end)} limit ${SEARCH_REACH.atEachEnd}`)
      .flat();
  const latest = idsFrom("desc");
  if (latest.length === 0) return [];
  const ids = latest.length < SEARCH_REACH.atEachEnd ? latest : [...idsFrom("asc"), ...latest];
  return db
    .select(rowColumns)
    .from(events)
    .where(inArray(events.id, ids))
    .orderBy(events.at, events.id)
    .all();
}

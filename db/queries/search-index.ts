import { and, eq, gte, inArray, lt, not, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { sessions } from "@/db/schema/sessions";
import type { Match } from "@/domain/events/happenings";
import { spellingsOf, type Word } from "@/domain/text/words";
import { among } from "./match";
import { inProject } from "./sessions";

/** The low bits of a rowid in the index are the event's id, and the others its second. */
export const ID_BITS = 31;

export const firstRowidAt = (time: number) =>
  sql`(${Math.max(0, Math.min(Math.floor(time / 1000), 0xffffffff))} << ${sql.raw(String(ID_BITS))})`;

export interface MatchFilter {
  sessionId?: string;
  /** Any of them. */
  projects?: readonly string[];
  kinds?: readonly string[];
  /** The first time that counts, and the first that no longer does. */
  from?: Date;
  before?: Date;
}

/**
 * The events that have the words, newest first, for a caller that stops when it has enough. The caller may add to
 * `passedOver` as it goes: SQLite leaves a session's events behind much faster than it hands them over.
 */
export function* newestMatches(
  db: Db,
  query: readonly Word[],
  filter: MatchFilter,
  passedOver: ReadonlySet<string>,
): Generator<Match & { sessionId: string | null }> {
  const wanted = and(sql`search match ${matchOf(query)}`, narrowedBy(db, filter));
  let rest: SQL | undefined;
  for (let known = -1; known < passedOver.size; ) {
    known = passedOver.size;
    for (const [id, at, kind, sessionId, call, likeness] of rowsWhere(db, and(wanted, rest))) {
      yield { id, at, kind, sessionId, call, likeness };
      if (passedOver.size === known) continue;
      rest = and(
        sql`search.rowid < ${firstRowidAt(at)} | ${id}`,
        not(among(sql`coalesce(${events.sessionId}, '')`, [...passedOver])),
      );
      break;
    }
  }
}

function narrowedBy(db: Db, { sessionId, projects, kinds, from, before }: MatchFilter) {
  const idsIn = (folders: readonly string[]) =>
    db
      .select({ id: sessions.id })
      .from(sessions)
      .where(or(...folders.map(inProject)));
  const edgeOf = (id: string, edge: "min" | "max") =>
    db.get<{ at: number | null }>(
      sql`select ${sql.raw(edge)}(at) as at from ${events} where session_id = ${id}`,
    ).at ?? 0;
  const first = Math.max(+(from ?? 0), sessionId === undefined ? 0 : edgeOf(sessionId, "min"));
  const last = Math.min(+(before ?? Infinity), sessionId === undefined ? Infinity : edgeOf(sessionId, "max"));
  return and(
    // The index seeks to these, and tests nothing outside them.
    sql`search.rowid >= ${firstRowidAt(first)} and search.rowid < ${firstRowidAt(last + 1000)}`,
    from && gte(events.at, from),
    before && lt(events.at, before),
    sessionId === undefined ? undefined : eq(events.sessionId, sessionId),
    projects && inArray(events.sessionId, idsIn(projects)),
    kinds && inArray(events.kind, kinds),
  );
}

type Cells = [number, number, string, string | null, string | null, string | null];

/** One at a time, where Drizzle would read them all. */
function rowsWhere(db: Db, condition: SQL | undefined): Iterable<Cells> {
  const { sql: text, params } = db
    .select({ cells: sql`id, at, kind, session_id, iif(tool is null, null, tool_use_id), likeness` })
    .from(sql`search cross join ${events} on ${events.id} = search.rowid & ${2 ** ID_BITS - 1}`)
    .where(condition)
    .orderBy(sql`search.rowid desc`)
    .toSQL();
  return db.$client
    .prepare<unknown[], Cells>(text)
    .raw()
    .iterate(...params);
}

/** The query in FTS5's syntax. A folded word holds no quote, and nothing that the tokenizer would split at. */
function matchOf(query: readonly Word[]): string {
  const ofWord = (word: Word) =>
    spellingsOf(word).map((words) =>
      words
        .map((text, nth) => (word === query.at(-1) && nth === words.length - 1 ? `"${text}"*` : `"${text}"`))
        .join(" AND "),
    );
  return query.map((word) => `(${ofWord(word).join(" OR ")})`).join(" AND ");
}

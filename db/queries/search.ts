import { and, desc, eq, or, type Query, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import type { EventHit, SearchResults } from "@/domain/events/search";
import { searchTextOf } from "@/domain/kinds";
import type { Session } from "@/domain/sessions/session";
import {
  hasLastWord,
  MAX_QUERY_LENGTH,
  MAX_QUERY_WORDS,
  parseQuery,
  snippetOf,
  spellingsOf,
  type Word,
} from "@/domain/text/words";
import { eventData, rowColumns } from "./events";
import { contains } from "./match";
import { getSession, sessionTitle } from "./sessions";

/** The low bits of a rowid in the index are the event's id. */
export const ID_BITS = 31;
/** A prefix that fewer than one event in this many has is cheap to ask the index for. */
const RARE = 15;
const MAX_SESSIONS = 5;

/** Sessions by title or id, and the newest events, for any text at all. */
export function search(db: Db, text: string, limit: number): SearchResults {
  const query = parseQuery(text);
  return {
    sessions: searchSessions(db, text),
    events: query.length > 0 ? searchEvents(db, query, limit) : [],
  };
}

const plain = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function searchSessions(db: Db, text: string): Session[] {
  const typed = plain(text.slice(0, MAX_QUERY_LENGTH)).trim();
  const words = typed.split(/\s+/);
  const ids: string[] = [];
  // SQLite can fold only ASCII, so it passes on every title that has more than that and a closing ellipsis.
  const uncut = sql`rtrim(${sessionTitle}, '…')`;
  const mayMatch = or(
    contains(sessions.id, typed),
    and(...words.slice(0, MAX_QUERY_WORDS).map((word) => contains(sessionTitle, word))),
    sql`length(${uncut}) < octet_length(${uncut})`,
  );
  const candidates = db
    .select({ id: sessions.id, title: sessionTitle })
    .from(sessions)
    .where(mayMatch)
    .orderBy(desc(sessions.lastEventAt), desc(sessions.id));
  for (const [id, title] of eachRow<[string, string | null]>(db, candidates)) {
    const name = plain(title ?? "");
    if (id.toLowerCase().startsWith(typed) || words.every((word) => name.includes(word))) ids.push(id);
    if (ids.length === MAX_SESSIONS) break;
  }
  return ids.flatMap((id) => getSession(db, id) ?? []);
}

/** The cells of a query's rows, for a caller that may stop early. Drizzle would read them all. */
function eachRow<Cells>(db: Db, query: { toSQL(): Query }): Iterable<Cells> {
  const { sql, params } = query.toSQL();
  return db.$client
    .prepare<unknown[], Cells>(sql)
    .raw()
    .iterate(...params);
}

/**
 * FTS5 stops early on whole words and on initials, which it has an index of. For a longer prefix it merges every
 * match first, which is slow just when matches are many. Then they are among the newest events with that initial.
 */
function searchEvents(db: Db, query: readonly Word[], limit: number): EventHit[] {
  const exactly = () => load(db, newestMatches(db, matchOf(query, whole), limit));
  const hits = sampleMatches(db, query, limit) ?? exactly();
  return hits.map(({ text, ...row }) => ({ ...row, snippet: snippetOf(text, query) }));
}

/** Reads the events with the prefix's initial, newest first. Undefined as soon as too few of them match. */
function sampleMatches(db: Db, query: readonly Word[], limit: number) {
  const ids = newestMatches(db, matchOf(query, initialOf), RARE * limit);
  const hits = [];
  for (let read = 0; read < ids.length && hits.length < limit; read += limit) {
    if (hits.length * RARE < read) return undefined;
    hits.push(...load(db, ids.slice(read, read + limit)).filter(({ text }) => hasLastWord(text, query)));
  }
  return hits.length >= limit || ids.length < RARE * limit ? hits.slice(0, limit) : undefined;
}

const whole = (prefix: string) => prefix;
const initialOf = ([initial = ""]: string) => initial;

const newestMatches = (db: Db, match: string, limit: number): number[] =>
  db
    .values<[number]>(
      sql`select rowid & ${2 ** ID_BITS - 1} from search where search match ${match} order by rowid desc limit ${limit}`,
    )
    .flat();

const withIds = oncePerDb((db) =>
  db
    .select({ ...rowColumns, sessionTitle, data: eventData })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .leftJoin(sessions, eq(sessions.id, events.sessionId))
    .where(sql`${events.id} in (select value from json_each(${sql.placeholder("ids")}))`)
    .prepare(),
);

/** The newest first. */
const load = (db: Db, ids: readonly number[]) =>
  withIds(db)
    .all({ ids: JSON.stringify(ids) })
    .sort((a, b) => Number(b.at) - Number(a.at) || b.id - a.id)
    .map(({ data, ...row }) => ({ ...row, text: searchTextOf(row.kind, data) }));

/** The query in FTS5's syntax. A folded word holds no quote, and nothing that the tokenizer would split at. */
function matchOf(query: readonly Word[], cut: (prefix: string) => string): string {
  const ofWord = (word: Word) =>
    spellingsOf(word).map((words) =>
      words
        .map((text, nth) =>
          word === query.at(-1) && nth === words.length - 1 ? `"${cut(text)}"*` : `"${text}"`,
        )
        .join(" AND "),
    );
  return query.map((word) => `(${ofWord(word).join(" OR ")})`).join(" AND ");
}

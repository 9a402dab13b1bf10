import { desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { type EventHit, type SearchResults, searchableText } from "@/lib/events/search";
import type { Session } from "@/lib/events/session";
import { parseQuery, snippetOf, type Word } from "@/lib/text/words";
import { eventData, rowColumns } from "./events";
import { listSessions, sessionTitle } from "./sessions";

/** The low bits of a rowid in the index are the event's id. */
export const ID_BITS = 31;
/** The longest of the index's `prefix` lengths. */
const INDEXED_PREFIX = 3;
const MAX_COMPLETIONS = 100;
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
  const typed = plain(text).trim();
  const words = typed.split(/\s+/);
  const ids: string[] = [];
  const all = db
    .select({ id: sessions.id, title: sessionTitle })
    .from(sessions)
    .orderBy(desc(sessions.lastEventAt));
  for (const { id, title } of all.all()) {
    const name = plain(title ?? "");
    if (id.toLowerCase().startsWith(typed) || words.every((word) => name.includes(word))) ids.push(id);
    if (ids.length === MAX_SESSIONS) break;
  }
  return listSessions(db, { ids }).items;
}

function searchEvents(db: Db, query: readonly Word[], limit: number): EventHit[] {
  const match = query.map((word) => matchOf(db, word, word === query.at(-1))).join(" AND ");
  const newest = sql`(select rowid & ${2 ** ID_BITS - 1} from search where search match ${match} order by rowid desc limit ${limit})`;
  return db
    .select({ ...rowColumns, sessionTitle, data: eventData })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .leftJoin(sessions, eq(sessions.id, events.sessionId))
    .where(inArray(events.id, newest))
    .all()
    .sort((a, b) => Number(b.at) - Number(a.at) || b.id - a.id)
    .map(({ data, ...row }) => ({ ...row, snippet: snippetOf(searchableText(row.kind, data), query) }));
}

/** A folded word holds no quote, and nothing that the tokenizer would split at. */
const quoted = (word: string) => `"${word}"`;

/** The word whole or, so that `CartTotal` finds `getCartTotal`, all its parts. */
function matchOf(db: Db, { folded, parts }: Word, isLast: boolean): string {
  const allOf = (words: readonly string[]) =>
    words
      .map((word, nth) => (isLast && nth === words.length - 1 ? begunWith(db, word) : quoted(word)))
      .join(" AND ");
  return parts.length > 0 ? `(${allOf([folded])} OR (${allOf(parts)}))` : allOf([folded]);
}

/**
 * For a prefix that it has no index of, FTS5 merges every match before it gives the first. Given the words
 * themselves it stops early, so they are looked up, one seek each.
 */
function begunWith(db: Db, prefix: string): string {
  if ([...prefix].length <= INDEXED_PREFIX) return `${quoted(prefix)}*`;
  const firstFrom = db.$client
    .prepare<[string], string>("select term from search_words where term >= ? limit 1")
    .pluck();
  const words = [prefix];
  while (words.length <= MAX_COMPLETIONS) {
    const next = firstFrom.get(`${words.at(-1)} `);
    if (!next?.startsWith(prefix)) return `(${words.map(quoted).join(" OR ")})`;
    words.push(next);
  }
  return `${quoted(prefix)}*`;
}

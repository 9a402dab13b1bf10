import { desc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { type EventHit, type SearchResults, searchableText } from "@/lib/events/search";
import type { Session } from "@/lib/events/session";
import { hasLastWord, parseQuery, snippetOf, spellingsOf, type Word } from "@/lib/text/words";
import { eventData, rowColumns } from "./events";
import { listSessions, sessionTitle } from "./sessions";

/** The low bits of a rowid in the index are the event's id. */
export const ID_BITS = 31;
/** A prefix that fewer than one event in this many has is cheap to ask the index for. */
const SAMPLE_FACTOR = 10;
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

/**
 * FTS5 stops early on whole words and on initials, which it has an index of. For a longer prefix it merges every
 * match first, which is slow just when matches are many. Then they are among the newest events with that initial.
 */
function searchEvents(db: Db, query: readonly Word[], limit: number): EventHit[] {
  const sample = newestMatches(db, matchOf(query, initialOf), SAMPLE_FACTOR * limit);
  const sampled = [];
  for (const hit of sample) {
    if (sampled.length < limit && hasLastWord(searchableText(hit.kind, hit.data), query)) sampled.push(hit);
  }
  const isComplete = sampled.length === limit || sample.length < SAMPLE_FACTOR * limit;
  const hits = isComplete
    ? sampled
    : newestMatches(
        db,
        matchOf(query, (prefix) => prefix),
        limit,
      );
  return hits.map(({ data, ...row }) => ({
    ...row,
    snippet: snippetOf(searchableText(row.kind, data), query),
  }));
}

const initialOf = ([initial = ""]: string) => initial;

function newestMatches(db: Db, match: string, limit: number) {
  const ids = sql`(select rowid & ${2 ** ID_BITS - 1} from search where search match ${match} order by rowid desc limit ${limit})`;
  return db
    .select({ ...rowColumns, sessionTitle, data: eventData })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .leftJoin(sessions, eq(sessions.id, events.sessionId))
    .where(inArray(events.id, ids))
    .all()
    .sort((a, b) => Number(b.at) - Number(a.at) || b.id - a.id);
}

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

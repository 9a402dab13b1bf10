import { desc, eq, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import { memoized } from "@/domain/collections";
import { createHappenings, type Match } from "@/domain/events/happenings";
import type { EventHit, SearchResults } from "@/domain/events/search";
import { searchTextOf } from "@/domain/kinds";
import type { Session } from "@/domain/sessions/session";
import { MAX_QUERY_LENGTH, MAX_QUERY_WORDS, parseQuery, snippetOf, type Word } from "@/domain/text/words";
import { eventData, rowColumns } from "./events";
import { hasWords } from "./match";
import { type MatchFilter, newestMatches } from "./search-index";
import { getSession, sessionTitle } from "./sessions";

const MAX_SESSIONS = 5;
/** With this many results, a session is passed over in the search for others. */
const BUSY = 3000;
/** Once there is enough to show, this many more matches are read for the sake of the totals. */
const COUNTED = 3000;
/** Few groups share this many rows, and among many each has the least. */
const ROWS = { shared: 12, least: 3 };

interface Slice {
  offset?: number;
  limit: number;
}

export interface SearchRequest extends MatchFilter {
  events?: Slice;
  groups?: Slice;
}

/** Sessions by title or id, the newest events, and those of each session, for any text at all. */
export function search(db: Db, text: string, request: SearchRequest): SearchResults {
  const query = parseQuery(text);
  const found = query.length > 0 ? findBySession(db, query, request) : [];
  const load = memoized((id: number) => hitOf(db, id, query));
  const hitsOf = (matches: readonly Match[]) => matches.flatMap(({ id }) => load(id) ?? []);
  const newest = found.flatMap(({ matches }) => matches).sort((a, b) => b.at - a.at || b.id - a.id);
  const shown = cut(found, request.groups);
  const rows = Math.max(ROWS.least, Math.floor(ROWS.shared / shown.length));
  return {
    sessions: searchSessions(db, text),
    events: hitsOf(cut(newest, request.events)),
    groups: shown.map(({ sessionId, session, matches, exact }) => ({
      sessionId,
      title: session?.title ?? null,
      project: session?.project ?? null,
      events: hitsOf(matches.slice(0, rows)),
      total: matches.length,
      exact,
    })),
    hasMoreGroups: found.length > endOf(request.groups),
  };
}

const endOf = (slice?: Slice) => (slice?.offset ?? 0) + (slice?.limit ?? 0);
const cut = <Item>(items: readonly Item[], slice?: Slice) => items.slice(slice?.offset, endOf(slice));

/** Reads back in time until it has more than was asked for, and on to the start of the sessions that are shown. */
function findBySession(db: Db, query: readonly Word[], request: SearchRequest) {
  const found = new Map<string | null, { session?: Session } & ReturnType<typeof createHappenings>>();
  const passedOver = new Set<string>();
  const startOf = (session?: Session) => +(session?.startedAt ?? 0);
  const hasOthers = () => request.sessionId !== undefined || found.size > endOf(request.groups);
  let results = 0;
  let counting: { left: number; until: number } | undefined;
  let stoppedAt = -1;

  for (const { sessionId, ...match } of newestMatches(db, query, request, passedOver)) {
    if (counting && (match.at < counting.until || counting.left-- === 0)) {
      stoppedAt = match.at;
      break;
    }
    const group = found.get(sessionId) ?? { session: getSession(db, sessionId ?? ""), ...createHappenings() };
    found.set(sessionId, group);
    if (group.add(match)) results += 1;
    if (!hasOthers()) {
      if (group.list.length >= BUSY) passedOver.add(sessionId ?? "");
    } else if (!counting && results > endOf(request.events)) {
      const starts = cut([...found.values()], request.groups).map(({ session }) => startOf(session));
      counting = { left: COUNTED, until: Math.min(...starts) };
    }
  }

  return Array.from(found, ([sessionId, { session, list }]) => ({
    sessionId,
    session,
    matches: list,
    exact: stoppedAt < startOf(session) && !passedOver.has(sessionId ?? ""),
  }));
}

function searchSessions(db: Db, text: string): Session[] {
  const typed = text.slice(0, MAX_QUERY_LENGTH).trim().split(/\s+/, MAX_QUERY_WORDS).join(" ");
  const hasId = sql`instr(lower(${sessions.id}), lower(${typed})) = 1`;
  return db
    .select({ id: sessions.id })
    .from(sessions)
    .where(or(hasId, hasWords(sessionTitle, typed)))
    .orderBy(desc(sessions.lastEventAt), desc(sessions.id))
    .limit(MAX_SESSIONS)
    .all()
    .flatMap(({ id }) => getSession(db, id) ?? []);
}

const withId = oncePerDb((db) =>
  db
    .select({ ...rowColumns, sessionTitle, data: eventData })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .leftJoin(sessions, eq(sessions.id, events.sessionId))
    .where(eq(events.id, sql.placeholder("id")))
    .prepare(),
);

function hitOf(db: Db, id: number, query: readonly Word[]): EventHit | undefined {
  const event = withId(db).get({ id });
  if (!event) return undefined;
  const { data, ...row } = event;
  return { ...row, snippet: snippetOf(searchTextOf(row.kind, data), query) };
}

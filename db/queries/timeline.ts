import { and, asc, count, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import type { Event, EventRow } from "@/lib/events/event";
import { listEventRows } from "./events";
import { toPage } from "./page";

const eventsPerPage = 300;

export const pageCount = (eventCount: number) => Math.max(1, Math.ceil(eventCount / eventsPerPage));

/** Pages count from a session's start, so that rows stay where they are while it grows. The first is 1. */
export function timelinePage(db: Db, sessionId: string, page: number): EventRow[] {
  const cursor = page === 1 ? undefined : cursorAfter(db, sessionId, (page - 1) * eventsPerPage);
  return cursor === null ? [] : listEventRows(db, { sessionId, cursor, limit: eventsPerPage }).items;
}

function cursorAfter(db: Db, sessionId: string, skipped: number) {
  const boundary = db
    .select({ id: events.id, at: events.at })
    .from(events)
    .where(eq(events.sessionId, sessionId))
    .orderBy(asc(events.at), asc(events.id))
    .limit(2)
    .offset(skipped - 1)
    .all();
  return toPage(boundary, { limit: 1 }, (event) => event.at).next;
}

export function pageOfEvent(db: Db, sessionId: string, { at, id }: Event): number {
  const upToIt = db
    .select({ events: count() })
    .from(events)
    .where(
      and(eq(events.sessionId, sessionId), sql`(${events.at}, ${events.id}) <= (${at.getTime()}, ${id})`),
    )
    .get();
  return pageCount(upToIt?.events ?? 0);
}

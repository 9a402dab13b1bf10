import { and, desc, eq, inArray, isNull, lte, ne, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { processes } from "@/db/schema/processes";
import type { ProcessIdentity } from "@/domain/sessions/process";

/** The `source` of a session's first SessionStart, such as `startup`, `fork` or `clear`. */
export const startSourceOf = (db: Db, sessionId: string) =>
  db
    .select({ source: events.label })
    .from(events)
    .where(and(eq(events.sessionId, sessionId), eq(events.kind, "SessionStart")))
    .orderBy(events.at)
    .get()?.source;

/** The processes that started a session and never sent its SessionEnd. */
export const unreleasedHoldersOf = (db: Db, sessionId: string): ProcessIdentity[] =>
  db
    .select()
    .from(processes)
    .where(and(eq(processes.sessionId, sessionId), isNull(processes.releasedAt)))
    .all();

const earlier = alias(processes, "earlier");

/** The session that this one's process held before it, and never ended. */
export const heldBefore = (db: Db, sessionId: string) =>
  db
    .select({ id: earlier.sessionId })
    .from(processes)
    .innerJoin(
      earlier,
      and(
        eq(earlier.pid, processes.pid),
        eq(earlier.start, processes.start),
        eq(earlier.namespace, processes.namespace),
      ),
    )
    .where(
      and(
        eq(processes.sessionId, sessionId),
        ne(earlier.sessionId, sessionId),
        isNull(earlier.releasedAt),
        lte(earlier.heldAt, processes.heldAt),
      ),
    )
    .orderBy(desc(earlier.heldAt))
    .get()?.id;

/** Whether anything recorded of these sessions has this text in it. */
export const isMentionedBy = (db: Db, sessionIds: readonly string[], text: string) =>
  db
    .select({ seq: observations.seq })
    .from(observations)
    .where(
      and(
        inArray(observations.sessionId, sessionIds),
        sql`instr(${observations.data}, ${JSON.stringify(text).slice(1, -1)})`,
      ),
    )
    .get() !== undefined;

import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { processes } from "@/db/schema/processes";
import type { ProcessIdentity } from "@/domain/sessions/process";

/** Every process that has held a session, also one that has let go of it. */
export const holdersOf = (db: Db, sessionId: string): ProcessIdentity[] =>
  db.select().from(processes).where(eq(processes.sessionId, sessionId)).all();

/** The `reason` of each of a session's SessionEnds. */
export const endReasonsOf = (db: Db, sessionId: string) =>
  db
    .select({ reason: events.label })
    .from(events)
    .where(and(eq(events.sessionId, sessionId), eq(events.kind, "SessionEnd")))
    .all()
    .map(({ reason }) => reason);

/** Whether the hooks saw a process start up, and so have seen every session that it has held. */
export function wasSeenStarting(db: Db, { pid, start }: ProcessIdentity): boolean {
  const held = db
    .select({ id: processes.sessionId, at: processes.heldAt })
    .from(processes)
    .where(and(eq(processes.pid, pid), eq(processes.start, start)))
    .orderBy(processes.heldAt)
    .get();
  if (!held) return false;
  const opening = db
    .select({ source: events.label })
    .from(events)
    .where(and(eq(events.sessionId, held.id), eq(events.kind, "SessionStart")))
    .orderBy(events.at)
    .get();
  return opening?.source === "startup";
}

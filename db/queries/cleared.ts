import { and, desc, eq, lte, ne } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { processes } from "@/db/schema/processes";
import type { ProcessIdentity } from "@/domain/sessions/process";

/** The session that a process held just before this one, if `/clear` is what ended it. */
export function clearedBefore(db: Db, sessionId: string, { pid, start, host }: ProcessIdentity, at: Date) {
  const previous = db
    .select({ id: processes.sessionId })
    .from(processes)
    .where(
      and(
        eq(processes.pid, pid),
        eq(processes.start, start),
        eq(processes.host, host),
        ne(processes.sessionId, sessionId),
        lte(processes.heldAt, at),
      ),
    )
    .orderBy(desc(processes.heldAt))
    .get();
  if (!previous) return undefined;
  const end = db
    .select({ reason: events.label })
    .from(events)
    .where(and(eq(events.sessionId, previous.id), eq(events.kind, "SessionEnd"), lte(events.at, at)))
    .orderBy(desc(events.at))
    .get();
  return end?.reason === "clear" ? previous.id : undefined;
}

import { and, eq, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import type { StoredObservation } from "./log";

/** Changes what an observation holds, and keeps its place in the log. */
export function contentRewriter(db: Db) {
  const bySeq = eq(observations.seq, sql.placeholder("seq"));
  const select = db.select().from(observations).where(bySeq).prepare();
  const remove = db.delete(observations).where(bySeq).returning().prepare();

  return {
    load(seq: number): StoredObservation | undefined {
      const row = select.get({ seq });
      return row && { ...row, sessionId: row.sessionId || null };
    },

    /** The event that it began, or was the last to add to. */
    eventOf: ({ seq, sessionId }: StoredObservation) =>
      db
        .select()
        .from(events)
        .where(or(eq(events.id, seq), and(eq(events.sessionId, sessionId ?? ""), eq(events.revision, seq))))
        .get(),

    /** An update would leave its page nearly empty. Only a deletion makes SQLite merge such pages. */
    replace(seq: number, data: StoredObservation["data"]): void {
      const row = remove.get({ seq });
      if (row)
        db.insert(observations)
          .values({ ...row, data })
          .run();
    },
  };
}

import { and, eq, isNull, lte, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { folders } from "@/db/schema/folders";
import { processes } from "@/db/schema/processes";
import { sessions } from "@/db/schema/sessions";
import type { ProcessIdentity } from "@/domain/sessions/process";
import type { SessionStatus } from "@/domain/sessions/session";
import { placeholdersOf } from "./placeholders";

export type StoredSession = typeof sessions.$inferSelect;

export function sessionWriter(db: Db) {
  const byId = eq(sessions.id, sql.placeholder("id"));
  const { id, ...columns } = placeholdersOf(sessions);
  const load = db.select().from(sessions).where(byId).prepare();
  const save = db
    .insert(sessions)
    .values({ id, ...columns })
    .onConflictDoUpdate({ target: sessions.id, set: columns })
    .prepare();
  const visit = db.insert(folders).values(placeholdersOf(folders)).onConflictDoNothing().prepare();

  return {
    load: (id: string) => load.get({ id }),
    save: (session: StoredSession) => void save.run(session),
    visit: (sessionId: string, path: string) => void visit.run({ sessionId, path }),

    hold(sessionId: string, process: ProcessIdentity, heldAt: Date): void {
      db.insert(processes)
        .values({ sessionId, ...process, heldAt })
        .onConflictDoUpdate({
          target: [processes.sessionId, processes.pid, processes.start],
          set: { heldAt, releasedAt: null },
        })
        .run();
    },

    /** By the process with this pid; by all of them when it is none that we know. */
    release(sessionId: string, pid: number, releasedAt: Date): void {
      const holding = and(
        eq(processes.sessionId, sessionId),
        isNull(processes.releasedAt),
        lte(processes.heldAt, releasedAt),
      );
      const releaseWhere = (where: typeof holding) =>
        db.update(processes).set({ releasedAt }).where(where).run();
      if (releaseWhere(and(holding, eq(processes.pid, pid))).changes === 0) releaseWhere(holding);
    },
  };
}

export function setStatus(db: Db, id: string, status: SessionStatus): void {
  db.update(sessions).set({ status }).where(eq(sessions.id, id)).run();
}

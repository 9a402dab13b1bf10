import type { Db } from "@/db/open";
import { saveFinding } from "@/db/writes/findings";
import type { StoredObservation } from "@/db/writes/log";
import type { StoredSession } from "@/db/writes/sessions";
import { markStale } from "@/db/writes/stale";
import { dataOf } from "@/domain/kinds";
import { projectEvent } from "./event";
import type { IndexedEvents } from "./search";
import { newSession } from "./session";

/**
 * What came from another machine is shown as it was there. It makes no loop, task or folder here, which is
 * why no scan looks for its files and no action can reach them.
 */
export function projectImported(
  db: Db,
  events: IndexedEvents,
  saveSession: (session: StoredSession) => void,
  seen: StoredObservation,
): void {
  const { kind, data, at } = seen;
  if (kind === "note.imported-session") {
    const session = dataOf(kind, data);
    saveSession({ ...newSession(session.id, at), ...session });
  } else if (kind === "note.imported-finding") {
    const finding = dataOf(kind, data);
    saveFinding(db, finding);
    // No rule runs there, but mutes apply.
    markStale(db, [finding.project]);
  } else projectEvent(events, seen);
}

import type { Db } from "@/db/open";
import { saveFinding } from "@/db/writes/findings";
import { saveHookRun } from "@/db/writes/hook-runs";
import type { StoredObservation } from "@/db/writes/log";
import type { StoredSession } from "@/db/writes/sessions";
import { markStale } from "@/db/writes/stale";
import { sources } from "@/domain/events/observation";
import { dataOf, isCustom, isNote, isOwnKind } from "@/domain/kinds";
import { runRowOf } from "@/lib/claude/dispatch/measure";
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
  } else if (!isNote(kind)) {
    const { event } = projectEvent(events, seen);
    const { id, sessionId, seenBy } = event;
    const witness = witnessOf(seen);
    if (witness) events.update({ ...event, seenBy: seenBy | (1 << sources.indexOf(witness)) }, event);
    // The timeline asks for a run's effect. It joins no tally, since it is no hook of this machine's.
    if (kind === "hook.run" && sessionId !== null)
      saveHookRun(db, runRowOf({ id, sessionId, at }, dataOf(kind, data)));
  }
}

/** Who saw it there, which a firing goes by. Each of the two leaves a field that a transcript never gives. */
function witnessOf({ kind, data }: StoredObservation) {
  if (kind === "hook.run") return "cwd" in data ? "tap" : undefined;
  return !isOwnKind(kind) && !isCustom(kind) && "transcript_path" in data ? "payload" : undefined;
}

import type { Db } from "@/db/open";
import { eventWriter } from "@/db/writes/events";
import type { StoredObservation } from "@/db/writes/log";
import { type StoredSession, sessionWriter } from "@/db/writes/sessions";
import { dataOf, isCustom, isNote, isOwnKind, isRoutine } from "@/domain/kinds";
import { projectDismissal } from "./dismissal";
import { projectEvent } from "./event";
import { hookRunProjection, projectHookScript } from "./hook-run";
import { projectImported } from "./imported";
import { projectLoop } from "./loop";
import { newsOfWorktrees } from "./news";
import { indexedEvents } from "./search";
import {
  applyActivity,
  applyEvent,
  applyLaunch,
  applyNote,
  applyVerdict,
  isSignOfLife,
  newSession,
} from "./session";
import { projectSettings } from "./settings";
import { isAboutTaskFile, projectTask } from "./task";

/**
 * Turns logged observations into events, sessions and loops. It reads nothing but the database, which is
 * why replaying the log gives the same tables. Sessions are held in memory until `flush`.
 */
export function createProjector(db: Db) {
  const events = indexedEvents(db, eventWriter(db));
  const hookRuns = hookRunProjection(db);
  const store = sessionWriter(db);
  const open = new Map<string, StoredSession>();
  const visited = new Set<string>();
  const news = newsOfWorktrees(db);

  function sessionOf(seen: StoredObservation): StoredSession | undefined {
    if (seen.sessionId === null) return undefined;
    const session =
      open.get(seen.sessionId) ??
      store.load(seen.sessionId) ??
      (isSignOfLife(seen) ? newSession(seen.sessionId, seen.at) : undefined);
    if (!session) return undefined;
    open.set(session.id, session);
    news.noteSession(session, seen.at);
    return session;
  }

  function visit(sessionId: string, folder: unknown): void {
    if (typeof folder !== "string" || visited.has(sessionId + folder)) return;
    visited.add(sessionId + folder);
    store.visit(sessionId, folder);
  }

  return {
    project(seen: StoredObservation): void {
      if (seen.source === "import") {
        projectImported(db, events, store.save, seen);
        return;
      }
      const { kind, data, at, sessionId } = seen;
      const session = sessionOf(seen);
      news.noteUrgency(!isRoutine(kind));
      if (isAboutTaskFile(seen)) {
        news.note(projectTask(db, events, seen), at);
      } else if (!isNote(kind)) {
        const projected = projectEvent(events, seen);
        hookRuns.project(seen, projected);
        if (session && projected.before) news.noteSession(session, projected.before.at);
        if (session) applyEvent(session, seen, projected);
      }
      if (session && !isCustom(kind)) visit(session.id, data.cwd);
      if (!isOwnKind(kind)) return;

      if (kind === "note.session" && session) applyNote(session, dataOf(kind, data));
      if (kind === "note.launch" && session) applyLaunch(session, dataOf(kind, data), at);
      if (kind === "note.goal" && session) applyVerdict(session, dataOf(kind, data), at);
      if (kind === "note.halt" && session) applyActivity(session, "idle", at);
      if (kind === "note.process" && sessionId) store.hold(sessionId, dataOf(kind, data), at);
      if (kind === "note.release" && sessionId) store.release(sessionId, dataOf(kind, data).pid, at);
      news.note([projectLoop(db, seen), projectHookScript(db, seen)], at);
      news.note([...projectSettings(db, seen), projectDismissal(db, seen)]);
    },

    /** A session as it stands, with what has not been flushed. */
    session: (id: string): Readonly<StoredSession> | undefined => open.get(id) ?? store.load(id),

    /** The sessions that have had news since the last `reset`. */
    touched: (): Readonly<StoredSession>[] => [...open.values()],

    flush(): void {
      events.flush();
      hookRuns.flush();
      for (const session of open.values()) {
        news.placeSession(session);
        store.save(session);
        visit(session.id, session.project);
      }
      news.flush();
    },

    /** Forgets all that is held in memory, as a transaction ends: another process may write next. */
    reset(): void {
      events.reset();
      hookRuns.reset();
      news.reset();
      for (const held of [open, visited]) held.clear();
    },
  };
}

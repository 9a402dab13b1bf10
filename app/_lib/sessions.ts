import type { SessionsById } from "@/components/sessions/session-link";
import type { Db } from "@/db/open";
import { listSessions } from "@/db/queries/sessions";
import type { Session } from "@/domain/sessions/session";

export function sessionsById(db: Db, mentioned: (string | null)[]): SessionsById {
  const ids = [...new Set(mentioned)].filter((id) => id !== null);
  return new Map(listSessions(db, { ids }).items.map((session) => [session.id, session]));
}

/** The parents and children of these sessions. */
export function relativesOf(db: Db, sessions: Session[]): Session[] {
  const parents = listSessions(db, { ids: sessions.flatMap(({ parentId }) => parentId ?? []) }).items;
  const children = listSessions(db, { parentIds: sessions.map(({ id }) => id), limit: 200 }).items;
  return [...new Map([...parents, ...children].map((session) => [session.id, session])).values()];
}

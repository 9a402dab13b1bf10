import type { SessionsById } from "@/components/sessions/session-link";
import type { Db } from "@/db/open";
import { listSessions } from "@/db/queries/sessions";

export function sessionsById(db: Db, mentioned: (string | null)[]): SessionsById {
  const ids = [...new Set(mentioned)].filter((id) => id !== null);
  return new Map(listSessions(db, { ids }).items.map((session) => [session.id, session]));
}

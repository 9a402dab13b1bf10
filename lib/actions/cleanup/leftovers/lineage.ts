import type { Db } from "@/db/open";
import { heldBefore, startSourceOf } from "@/db/queries/lineage";
import { getSession } from "@/db/queries/sessions";
import type { Session } from "@/domain/sessions/session";

/** Where a running session comes from. */
export interface Lineage {
  session: Session;
  /** Itself and those that it was forked from. Their folders' paths are in its conversation. */
  conversation: string[];
  /** Its ancestors from before a `/clear`, of which it was told nothing. */
  cleared: string[];
  /** It is a fork whose transcript has yet to say of what. */
  parentUnknown: boolean;
}

export const startedAfresh = (db: Db, id: string) =>
  ["startup", "clear"].includes(startSourceOf(db, id) ?? "");

/** Older clients name no parent, but start a fork's process under the parent's id. */
const parentOf = (db: Db, id: string) =>
  getSession(db, id)?.parentId ?? (startedAfresh(db, id) ? undefined : heldBefore(db, id));

export function lineageOf(db: Db, session: Session): Lineage {
  const line = [session.id];
  for (let id = parentOf(db, session.id); id && !line.includes(id); id = parentOf(db, id)) line.push(id);
  const sources = line.map((id) => startSourceOf(db, id));
  const cut = sources.indexOf("clear") + 1 || line.length;
  return {
    session,
    conversation: line.slice(0, cut),
    cleared: line.slice(cut),
    parentUnknown: line.length === 1 && sources[0] === "fork",
  };
}

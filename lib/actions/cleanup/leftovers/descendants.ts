import type { Db } from "@/db/open";
import { heldBefore, isMentionedBy, startSourceOf, unreleasedHoldersOf } from "@/db/queries/lineage";
import { getSession } from "@/db/queries/sessions";
import type { Session } from "@/domain/sessions/session";
import { shortId } from "@/domain/text/format";
import { readSettings } from "@/lib/home/settings";
import type { Objection } from "./kinds";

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

const startedAfresh = (db: Db, id: string) => ["startup", "clear"].includes(startSourceOf(db, id) ?? "");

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

/** A session that is over lives on in its descendants, which go on reading and writing its folders. */
export const usedByDescendant: Objection = ({ db, home, survey, lineages }, candidate) => {
  const { sessionId, session: owner, path, changedAt } = candidate;
  if (sessionId === null) return undefined;

  for (const { session, conversation, cleared, parentUnknown } of lineages) {
    if (session.id === sessionId) continue;
    const name = `session ${shortId(session.id)}`;
    if (conversation.includes(sessionId)) return `${name}, a fork of its session, is running`;
    if (parentUnknown && session.project === owner?.project) return `${name} may be a fork of its session`;
    if (!cleared.includes(sessionId)) continue;
    const mayUseIt =
      changedAt > session.startedAt ||
      readSettings(home).settings.metadataOnly ||
      isMentionedBy(db, conversation, path);
    if (mayUseIt) return `${name} may still use it after /clear`;
  }
  // An older client's fork has the parent's `CLAUDE_SESSION_DIR` before anything is recorded under its own id.
  const isForked = unreleasedHoldersOf(db, sessionId).some(({ pid, start }) =>
    survey.registered.some(
      (client) => client.pid === pid && client.start === start && !startedAfresh(db, client.sessionId),
    ),
  );
  return isForked ? "a fork of its session is running" : undefined;
};

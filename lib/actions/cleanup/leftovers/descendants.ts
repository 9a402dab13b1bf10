import { isMentionedBy, unreleasedHoldersOf } from "@/db/queries/lineage";
import { shortId } from "@/domain/text/format";
import { readSettings } from "@/lib/home/settings";
import type { Objection } from "./candidate";
import { startedAfresh } from "./lineage";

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

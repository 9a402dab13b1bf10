import type { Db } from "@/db/open";
import { getEvent } from "@/db/queries/events";
import { historyOf } from "@/db/queries/history";
import { getSession } from "@/db/queries/sessions";
import type { EventOrigin } from "@/domain/findings/origin";
import { refrainsOf, sayingOf } from "@/lib/findings/analysis/origin/sayings";
import { trace } from "@/lib/findings/analysis/origin/trace";

/** The other session that a block or a hook's answer comes from, whether or not that is a finding. */
export function originOfEvent(db: Db, eventId: number): EventOrigin | undefined {
  const sessionId = getEvent(db, eventId)?.sessionId;
  const worktree = sessionId && getSession(db, sessionId)?.worktree;
  if (!worktree) return undefined;
  const history = historyOf(db, worktree, new Date());
  const event = history.event("stop.block", eventId) ?? history.event("hook.run", eventId);
  // A repeat comes from wherever the text first did.
  const refrain = refrainsOf(history)(sessionId).find(({ times }) => times.some(({ id }) => id === eventId));
  const saying = refrain?.first() ?? (event && sayingOf(event));
  return saying && trace(history, saying)?.origin;
}

import type { Db } from "@/db/open";
import { getLoop } from "@/db/queries/loops";
import type { StoredObservation } from "@/db/writes/log";
import { deleteLoop, saveLoop, updateLoop } from "@/db/writes/loops";
import { keepingKnown } from "@/domain/cleanup/retention";
import { dataOf } from "@/domain/kinds";
import { isUnreadable } from "@/lib/claude/loops/state";

/** Keeps the table of loops. Returns the work tree of the loop that changed, if one did. */
export function projectLoop(db: Db, { kind, data, at, source }: StoredObservation): string | undefined {
  if (typeof data.loopId !== "string") return undefined;
  const known = getLoop(db, data.loopId);

  if (kind === "loop.start" || kind === "note.loop") {
    const { loopId: id, ...state } = dataOf(kind, data);
    const owner = state.declaredOwner ?? known?.owner ?? null;
    const startedAt = known?.startedAt ?? at;
    const inactiveSince = state.active ? null : (known?.inactiveSince ?? at);
    const times = { startedAt, inactiveSince, endedAt: null };
    const texts = {
      prompt: keepingKnown(known?.prompt, state.prompt),
      cue: keepingKnown(known?.cue, state.cue),
      completionPromise: keepingKnown(known?.completionPromise, state.completionPromise),
      damage: keepingKnown(known?.damage, state.damage),
    };
    saveLoop(db, { id, ...state, ...texts, ...times, owner, status: "active", endReason: null });
    return state.worktree;
  }
  if (!known) return undefined;

  // A scan sees only that the file has gone. Whoever removed it knows why.
  if (kind === "loop.end" && (known.status === "active" || source !== "scan")) {
    const { reason, iteration } = dataOf(kind, data);
    const status = reason === "cancelled" ? "cancelled" : "ended";
    updateLoop(db, known.id, {
      status,
      endedAt: at,
      endReason: reason,
      iteration: iteration ?? known.iteration,
      // What looked like damage was the next loop's file, half written.
      damage: reason === "replaced" ? null : known.damage,
    });
    if (reason === "replaced" && isUnreadable(known)) deleteLoop(db, known.id);
  }
  if (kind === "action" && data.action === "restore") {
    updateLoop(db, known.id, { status: "active", endedAt: null, endReason: null });
  }
  return known.worktree;
}

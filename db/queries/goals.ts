import type { Db } from "@/db/open";
import type { Goal } from "@/domain/hooks/goal";
import { GOAL_PLUGIN, type Loop } from "@/domain/loops/loop";
import { isOver, type Session } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";
import { listEvents } from "./events";
import { listSessions } from "./sessions";

/** Each `/goal` as the loop that it is. It has no state file, so no rule or action on those is for it. */
export const listGoalLoops = (db: Db, project?: string): Loop[] =>
  listSessions(db, { project, withGoals: true }).items.flatMap((session) => {
    const goals = session.goals ?? [];
    const blocks = listEvents(db, { sessionId: session.id, kinds: ["stop.block"] }).items;

    return goals.flatMap(({ at, condition }, index): Loop | [] => {
      if (condition === null) return [];
      const next = goals[index + 1];
      const own = blocks.filter(
        (block) => block.data.command === condition && +block.at >= at && !(next && +block.at > next.at),
      );
      return {
        id: hashId(session.id, String(at)),
        path: "/goal",
        folder: session.project ?? "",
        worktree: session.worktree ?? "",
        plugin: GOAL_PLUGIN,
        declaredOwner: session.id,
        owner: session.id,
        prompt: condition,
        cue: null,
        active: true,
        iteration: own.length + 1,
        maxIterations: 0,
        completionPromise: null,
        damage: null,
        startedAt: new Date(at),
        inactiveSince: null,
        ...endOf(session, next),
      };
    });
  });

function endOf(session: Session, next?: Goal): Pick<Loop, "status" | "endedAt" | "endReason"> {
  if (next) {
    const endReason = next.verdict ?? (next.condition === null ? "cancelled" : "replaced");
    return {
      status: endReason === "cancelled" ? "cancelled" : "ended",
      endedAt: new Date(next.at),
      endReason,
    };
  }
  return isOver(session.status)
    ? { status: "ended", endedAt: session.lastEventAt, endReason: "exited" }
    : { status: "active", endedAt: null, endReason: null };
}

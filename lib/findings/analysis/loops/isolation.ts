import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { Loop } from "@/domain/loops/loop";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { isOver } from "@/domain/sessions/session";
import { shortId } from "@/domain/text/format";

/* Isolating a loop and releasing a session both rest on hookscope's own Stop hook running in a session. */

/** A call's row in the transcript is dated a little after its payload. */
const ROW_LAG_MS = 2000;

/** Why hookscope's Stop hook cannot be counted on at this session's next Stop, if it cannot. */
export function whyOutOfReach(history: History, sessionId: string): string | undefined {
  const session = history.session(sessionId);
  const name = `session ${shortId(sessionId)}`;
  if (session && isOver(session.status)) return `${name} has exited (resume it first)`;
  const hooks = history.hooks(session?.project ?? history.worktree);
  if (!hooks.some(({ ours, event, inEffect }) => ours && inEffect && event === "Stop")) {
    return "hookscope's hooks do not run in this project (run `hookscope install`)";
  }
  if (!session) return `${name} has never been seen`;

  // Old clients load hooks only as they start, and any client can be started without them.
  const last = history.lastPayload(sessionId);
  const from = last && new Date(+last.at + ROW_LAG_MS);
  const isHeard =
    last && last.kind !== "SessionEnd" && history.rows(["PostToolUse"], { sessionId, from }).length === 0;
  return isHeard
    ? undefined
    : `${name} is not firing hookscope's hooks (if it began before the install, exit and resume it)`;
}

/** Why hookscope cannot carry this loop on in its owner alone, if it cannot. */
export function whyNotIsolable(history: History, loop: Loop): string | undefined {
  if (isOwnLoop(loop)) return "it is hookscope's own, so only its owner feels it already";
  if (loop.cue !== null) return "its plugin does more than repeat a prompt";
  // The first session that a loop blocked is too weak a guess at its owner to hand it the loop.
  if (!loop.owner) return "it has no known owner";
  if (loop.damage) return loop.damage;
  const hasOwnLoop = history.loops.some(
    (other) => isOwnLoop(other) && other.status === "active" && other.owner === loop.owner,
  );
  return hasOwnLoop ? "its owner has a hookscope loop already" : whyOutOfReach(history, loop.owner);
}

/** The button where it would work, and else the reason that there is none. */
export function isolateFixes(history: History, loop: Loop | undefined, label: string): Fix[] {
  if (loop?.status !== "active" || isOwnLoop(loop)) return [];
  const owner = loop.owner ? shortId(loop.owner) : "one session";
  const obstacle = whyNotIsolable(history, loop);
  if (obstacle) {
    const detail = `hookscope cannot carry it on, because ${obstacle}.`;
    return [{ action: "manual", label: `The loop cannot be bound to ${owner}`, detail }];
  }
  const detail = `The plugin's state file goes to the trash, and hookscope carries the loop on in ${owner} alone.`;
  return [{ action: "isolate-loop", loopId: loop.id, label, detail }];
}

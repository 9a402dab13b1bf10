import type { History } from "@/domain/findings/history";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { shortId } from "@/domain/text/format";
import { loopsAffected } from "@/lib/findings/analysis/loops/affected";
import { coverOf } from "@/lib/findings/analysis/loops/guard-cover";
import { isolateFixes } from "@/lib/findings/analysis/loops/isolation";
import {
  beginning,
  cancelFix,
  driverOf,
  lastStopOf,
  nameOf,
  stateFileOf,
} from "@/lib/findings/analysis/loops/life";
import { loopRuns } from "@/lib/findings/analysis/loops/runs";
import type { Draft, Rule } from "@/lib/findings/rule";

export const loopUnscoped: Rule = {
  kind: "loop-unscoped",
  title: "Loop unscoped",
  severity: "warning",
  alarms: false,
  content: { needs: "prompts" },
  manual: {
    meaning:
      "A loop's state file names no owner, so the next session that stops in the project will be " +
      "captured. The finding then gives way to `loop-hijack`. It is resolved while the loop guard covers " +
      "the loop and its owner lives.",
    advice: "Isolate the loop, or cancel it.",
  },
  find,
  affected: loopsAffected,
};

function find(history: History): Draft[] {
  return loopRuns(history).flatMap((run) => {
    const { loop, blocks } = run;
    const owner = driverOf(run);
    if (!loop || loop.declaredOwner !== null || isOwnLoop(loop) || loop.damage) return [];
    if (blocks.some(({ sessionId }) => sessionId !== owner)) return [];
    // A loop that ran to its end and captured nobody has disproved the warning.
    if (loop.endReason === "limit" || lastStopOf(history, run)) return [];

    const running = loop.status === "active";
    const cover = coverOf(history, run, loop.endedAt ?? history.now);
    const guarded = cover !== undefined && cover.gap === undefined;
    const ownerHasGone = running && ["ended", "dead"].includes(history.session(owner ?? "")?.status ?? "");
    const heldOff = ownerHasGone ? ", for an owner that has gone, so it runs in none" : "";
    const risk = guarded
      ? `but the loop guard ${running ? "keeps" : "kept"} the Stop hook of ${cover.plugin} from holding any other session${heldOff}`
      : running
        ? "so the next session that stops in this project will be captured by it"
        : "so it could have captured any session in this project";
    const flaw = `${running ? "names" : "named"} no owner in ${stateFileOf(loop)}`;
    return {
      identity: loop.id,
      open: running && (!guarded || ownerHasGone),
      severity: guarded && !ownerHasGone ? "info" : "warning",
      summary: `${nameOf(run)} ${flaw}, ${risk}. ${cover?.gap ?? ""}`.trimEnd(),
      sessionIds: owner ? [owner] : [],
      story: [beginning(history, run)],
      fixes: [...isolateFixes(history, loop, `Bind it to ${shortId(owner ?? "")}`), cancelFix(loop)],
    };
  });
}

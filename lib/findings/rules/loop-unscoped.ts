import { isOwnLoop } from "@/domain/loops/own-loop";
import { shortId } from "@/domain/text/format";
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
import { detector } from "@/lib/findings/rule";

/** A loop's state file names no owner. Once it has captured somebody, it is a hijack instead. */
export const loopUnscoped = detector("loop-unscoped", (history) =>
  loopRuns(history).flatMap((run) => {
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
  }),
);

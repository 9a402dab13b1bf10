import { isOwnLoop } from "@/lib/events/own-loop";
import { shortId } from "@/lib/text/format";
import { detector } from "./detector";
import { beginning, cancelFix, driverOf, isolateFixes, lastStopOf, nameOf, stateFileOf } from "./loop-life";
import { loopRuns } from "./loop-runs";

/** A loop's state file names no owner. Once it has captured somebody, it is a hijack instead. */
export const loopUnscoped = detector("loop-unscoped", (history) =>
  loopRuns(history).flatMap((run) => {
    const { loop, blocks } = run;
    const owner = driverOf(run);
    if (!loop || loop.declaredOwner !== null || isOwnLoop(loop) || loop.damage) return [];
    if (blocks.some(({ sessionId }) => sessionId !== owner)) return [];
    // A loop that ran to its end and captured nobody has disproved the warning.
    if (loop.endReason === "limit" || lastStopOf(history, run)) return [];

    const open = loop.status === "active";
    const risk = open
      ? `names no owner in ${stateFileOf(loop)}, so the next session that stops in this project will be captured by it`
      : `named no owner in ${stateFileOf(loop)}, so it could have captured any session in this project`;
    return {
      identity: loop.id,
      open,
      severity: "warning",
      summary: `${nameOf(run)} ${risk}.`,
      sessionIds: owner ? [owner] : [],
      story: [beginning(history, run)],
      fixes: [...isolateFixes(run, `Bind it to ${shortId(owner ?? "")}`), cancelFix(loop)],
    };
  }),
);

import type { History } from "@/domain/findings/history";
import type { Loop } from "@/domain/loops/loop";
import { activeSessionIds } from "@/lib/findings/analysis/recency";
import { sharedByTime } from "@/lib/findings/analysis/shared";
import type { Affected } from "@/lib/findings/rule";
import { mayAnyBeFed } from "./runs";
import { commandsAndScriptsIn, REPORT_LAG_MS } from "./starts";
import { streaksIn } from "./streaks";

/** Whether news from this time on can be about a loop: a command, and then its expansion, are reported late. */
export const lastsInto = ({ endedAt }: Loop, since: Date) =>
  !endedAt || +endedAt + 2 * REPORT_LAG_MS >= +since;

/**
 * Any loop may account for any block, so loops are examined all together or not at all: not while none runs, and
 * no session that is still active has ever had to do with one, or with a hook that ran away.
 */
export const loopsAffected = sharedByTime((history: History, since: Date): Affected => {
  if (history.loops.some((loop) => lastsInto(loop, since))) return "all";

  const sessionIds = activeSessionIds(history, since);
  const owners = history.loops.flatMap(({ owner, declaredOwner }) => [owner, declaredOwner]);
  if (sessionIds.some((id) => owners.includes(id)) || !hadOnlyOrdinaryBlocks(history, sessionIds))
    return "all";

  const starts = commandsAndScriptsIn(history, { sessionIds });
  const mayHaveFedABlock = () =>
    starts[0] && history.rows(["stop.block"], { from: starts[0].event.at, latest: 1 }).length > 0;
  return starts.some(({ loopLike }) => loopLike) || mayHaveFedABlock() ? "all" : "none";
});

function hadOnlyOrdinaryBlocks(history: History, sessionIds: string[]): boolean {
  const blocks = history.events(["stop.block"], { sessionIds });
  if (blocks.length === 0) return true;
  return (
    streaksIn(history, blocks).length === 0 &&
    history.rows(["stop.override"], { sessionIds, latest: 1 }).length === 0 &&
    !mayAnyBeFed(history, blocks)
  );
}

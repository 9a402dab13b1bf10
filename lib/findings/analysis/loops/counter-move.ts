import type { History } from "@/domain/findings/history";
import { oneLine, shortId } from "@/domain/text/format";
import type { Block } from "@/lib/findings/analysis/turns";
import type { DraftStep } from "@/lib/findings/rule";

/** A block is written down once the slowest hook of its Stop has ended. */
const BEFORE_BLOCK_MS = 60_000;

/**
 * The hook that the tap saw move a loop's counter as it gave this block. A Stop's hooks run side by side, so
 * others see the same change: the one that blocked made it.
 */
export function counterMove(
  history: History,
  { sessionId, at }: Block,
  path: string | undefined,
): DraftStep[] {
  if (!sessionId || !path) return [];
  const rows = history.rows(["hook.run"], { sessionId, from: new Date(+at - BEFORE_BLOCK_MS), to: at });
  for (const event of rows.filter(({ label }) => label.startsWith("Stop:")).reverse()) {
    const run = history.event("hook.run", event.id)?.data;
    const [from, to] = [run?.stateBefore, run?.stateAfter].map(
      (state) => state?.find((file) => file.path === path)?.iteration ?? undefined,
    );
    if (run?.outcome !== "blocked" || from === undefined || to === undefined || from === to) continue;
    const hook = run.plugin ? `${run.plugin}'s Stop hook` : `The hook ${oneLine(run.command ?? "", 80)}`;
    const text = `${hook}, run in ${shortId(sessionId)}, moved the counter from ${from} to ${to}.`;
    return [{ text, event }];
  }
  return [];
}

import type { RulePace } from "@/lib/ingest/findings";
import type { Ageing } from "@/lib/ingest/ingest";
import { type Rest, restAfter, timings } from "./timings";

/** News is always logged at once. A pace says how much of the work that follows from it is saved up. */
export interface Pace {
  scanIfDue(scan: () => Promise<void>, hasUrgentNews: () => boolean): Promise<void>;
  /** The work trees that are to be examined for the time that has passed, with no news. */
  ageing(isWholeScan: boolean): Ageing | undefined;
  rules?: RulePace;
}

/** For a command, which will not be back. */
export const atOnce: Pace = {
  scanIfDue: (scan) => scan(),
  ageing: (isWholeScan) => (isWholeScan ? "unsettled" : undefined),
};

interface Done {
  at: number;
  tookMs: number;
}

const hasRested = (last: Done | undefined, rest: Rest) =>
  !last || performance.now() - last.at >= restAfter(last.tookMs, rest);

/** For the console, which will be back within seconds. */
export function steadyPace(isImporting: () => boolean): Pace {
  let lastScan: Done | undefined;
  const lastExamined = new Map<string, Done>();
  const agedAt = { busy: -Infinity, unsettled: -Infinity };

  function takeTurn(which: Ageing): Ageing | undefined {
    if (performance.now() - agedAt[which] < timings.ageing[which]) return undefined;
    agedAt[which] = performance.now();
    return which;
  }

  return {
    async scanIfDue(scan, hasUrgentNews) {
      const began = performance.now();
      const news = isImporting() ? "importing" : hasUrgentNews() ? "urgent" : "routine";
      if (!hasRested(lastScan, timings.scan[news])) return;
      await scan();
      lastScan = { at: performance.now(), tookMs: performance.now() - began };
    },
    ageing: (isWholeScan) => (isWholeScan && takeTurn("unsettled")) || takeTurn("busy"),
    rules: {
      isDue: ({ worktree, urgent }) =>
        hasRested(lastExamined.get(worktree), timings.rules[urgent ? "urgent" : "routine"]),
      examined: (worktree, tookMs) => lastExamined.set(worktree, { at: performance.now(), tookMs }),
    },
  };
}

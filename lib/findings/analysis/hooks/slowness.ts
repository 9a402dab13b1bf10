import { groupBy, sum } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { SLOW_MS } from "@/domain/hooks/run";
import { waitedMsOf } from "@/domain/hooks/tally";
import { covered } from "@/domain/hooks/wait";
import { keyOfHook, type NamedTally } from "./failures";

/** Runs for which one session waited too long: one hook's, or those of one plugin's many. */
export interface Delay {
  plugin?: string;
  tallies: NamedTally[];
  waitedMs: number;
  workingMs: number;
}

/** Of the time in which a session was at work. */
const LARGE_SHARE = 0.25;

/** Enough of the latest runs to tell how far they overlap. */
const RUNS_SAMPLED = 500;

const pauses = ["SessionStart", "Stop", "Interrupt", "StopFailure"];
const resumptions = ["UserPromptSubmit", "SessionStart", "SessionEnd"];
const work = ["model.reply", "PostToolUse"];

/** The session's life, less the time for which it waited for its user. A hook that ran then was no such wait. */
function workingMsOf(history: History, tallies: readonly [NamedTally, ...NamedTally[]]): number {
  const [{ session }] = tallies;
  const hookMs = (kind: string) =>
    Math.max(0, ...tallies.map(({ tally }) => (tally.event === kind ? tally.waitedMs / tally.runs : 0)));
  // No wait has ended since, however many Stops a loop has made.
  const sessionId = session.id;
  const [resumed] = history.rows(resumptions, { sessionId, latest: 1 });
  const rows = resumed ? history.rows([...pauses, ...resumptions], { sessionId, to: resumed.at }) : [];
  const steps = rows.filter(({ agentId }) => !agentId);
  const waits = steps.map(({ kind, at }, index) => {
    const before = steps[index - 1];
    if (!before || !resumptions.includes(kind)) return 0;
    if (pauses.includes(before.kind)) return Math.max(0, +at - +before.at - hookMs(before.kind));
    // A turn that was killed, or is known only from a transcript, has no Stop. It ended with what it last did.
    const [last = before] = history.rows(work, { sessionId, from: before.at, to: at, latest: 1 });
    return Math.max(0, +at - +last.at - hookMs("Stop"));
  });
  return +session.lastEventAt - +session.startedAt - sum(waits);
}

export const totalOf = (tallies: readonly NamedTally[]) =>
  sum(tallies.map(({ tally, behind }) => waitedMsOf(tally, behind)));

/** The hooks of one event run side by side, and the session waits only for the slowest. */
function togetherMs(history: History, named: readonly NamedTally[]): number {
  const tallies = named.map(({ tally }) => tally);
  const runs = history.hookRuns(tallies, RUNS_SAMPLED);
  const apart = sum(runs.map(({ durationMs }) => durationMs ?? 0));
  const together = covered(runs.map(({ at, durationMs }) => [+at - (durationMs ?? 0), +at]));
  return apart && (totalOf(named) * together) / apart;
}

export function pluginOf({ behind }: NamedTally): string | undefined {
  const [name, ...others] = new Set(behind.map(({ plugin }) => plugin?.name));
  return others.length === 0 ? name : undefined;
}

/** What held up one session. A plugin is named in place of its hooks, unless one of them is all that is slow. */
export function delaysIn(history: History, ofSession: readonly [NamedTally, ...NamedTally[]]): Delay[] {
  if (totalOf(ofSession) < SLOW_MS) return [];
  const working = workingMsOf(history, ofSession);
  const isLong = (ms: number) => ms >= Math.max(SLOW_MS, LARGE_SHARE * working);
  const delay = (tallies: NamedTally[], waitedMs: number) => ({
    tallies,
    waitedMs,
    workingMs: Math.max(waitedMs, working),
  });

  return [...groupBy(ofSession, pluginOf)].flatMap(([plugin, all]): Delay[] => {
    const slow = [...groupBy(all, keyOfHook).values()].filter((ofHook) => isLong(totalOf(ofHook)));
    const alone = slow.map((ofHook) => delay(ofHook, totalOf(ofHook)));
    const suspects = slow.length === 1 ? all.filter((named) => !slow[0]?.includes(named)) : all;
    const isSpread = plugin && isLong(totalOf(suspects)) && isLong(togetherMs(history, suspects));
    return isSpread ? [{ plugin, ...delay(all, togetherMs(history, all)) }] : alone;
  });
}

import { groupBy, sum } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { type HookTally, SLOW_MS, timingsOf } from "@/domain/hooks/run";
import { formatDuration, formatTotal, plural } from "@/domain/text/format";
import {
  accountOf,
  type HookTrouble,
  subjectOf,
  suspectsOf,
  troublesAmong,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { isOutdated, registeredNow } from "@/lib/findings/analysis/hooks/recovery";
import { detector } from "@/lib/findings/rule";

/** Of the time in which a session was at work. */
const LARGE_SHARE = 0.25;

/** Each costs a query, and so many are enough to tell. */
const SESSIONS_JUDGED = 20;

const pauses = ["SessionStart", "Stop", "Interrupt", "StopFailure"];
const resumptions = ["UserPromptSubmit", "SessionStart", "SessionEnd"];

/** The session's life, less the time for which it waited for its user. A hook that ran then was no such wait. */
function workingMs(history: History, tally: HookTally): number {
  const { sessionId, event, totalMs, runs } = tally;
  const session = history.session(sessionId);
  const steps = history.rows([...pauses, ...resumptions], { sessionId }).filter(({ agentId }) => !agentId);
  const waits = steps.map(({ kind, at }, index) => {
    const before = steps[index - 1];
    if (!before || !pauses.includes(before.kind) || !resumptions.includes(kind)) return 0;
    return Math.max(0, +at - +before.at - (before.kind === event ? totalMs / runs : 0));
  });
  return Math.max(totalMs, (session ? +session.lastEventAt - +session.startedAt : 0) - sum(waits));
}

/** Its runs in a later session took less than half as long. */
const hasSpedUp = (history: History, { tally, last }: HookTrouble, medianMs: number) =>
  history
    .hookTallies({ event: tally.event, from: last.at })
    .filter(
      ({ hook, firstAt, verdict }) => hook === tally.hook && verdict === tally.verdict && firstAt > last.at,
    )
    .slice(-1)
    .some((later) => (timingsOf([later])?.worstMs ?? Infinity) < medianMs / 2);

export const hookSlow = detector("hook-slow", (history) => {
  // The time that a hook spends timing out has a finding of its own.
  const costly = suspectsOf(history).filter(
    ({ tally, verdict }) => tally.totalMs > 0 && verdict !== "timeout" && verdict !== "cancelled",
  );
  const working = new Map<HookTally, number>();
  const slow = [...groupBy(costly, ({ tally, name }) => tally.event + name).values()].flatMap((ofHook) =>
    [...groupBy(ofHook, ({ tally }) => tally.sessionId).values()]
      .slice(-SESSIONS_JUDGED)
      .flatMap((inSession) => {
        const tallies = inSession.map(({ tally }) => tally);
        const [totalMs, runs] = [sum(tallies.map((t) => t.totalMs)), sum(tallies.map((t) => t.runs))];
        if (totalMs < SLOW_MS) return [];
        const [{ tally }] = inSession;
        working.set(tally, workingMs(history, { ...tally, totalMs, runs }));
        return totalMs >= LARGE_SHARE * (working.get(tally) ?? 0) ? inSession : [];
      }),
  );
  slow.sort((a, b) => +a.tally.lastAt - +b.tally.lastAt);

  return troublesAmong(history, slow).flatMap((trouble) => {
    const { tallies, last } = trouble;
    const timings = timingsOf(tallies);
    if (!timings) return [];
    const [median, worst, total] = [timings.medianMs, timings.worstMs, timings.totalMs].map(formatTotal);
    const share = Math.round((100 * timings.totalMs) / sum(tallies.map((tally) => working.get(tally) ?? 0)));
    const account = accountOf(trouble, { Median: median, Worst: worst, Total: total });
    const whose = account.sessionIds.length === 1 ? "a session's" : `${account.sessionIds.length} sessions'`;
    const isOver =
      isOutdated(history, trouble) ||
      registeredNow(history, trouble).some(({ async }) => async) ||
      hasSpedUp(history, trouble, timings.medianMs);
    const detail = `Narrow its matcher, or set "async": true if the session need not wait for its answer.${whereOf(trouble)}`;
    return {
      ...account,
      open: !isOver,
      severity: "warning",
      summary: `${subjectOf(trouble)} took ${share}% of ${whose} working time: a total of ${total} in ${plural(account.count, "run")}, with a median of ${median} and ${worst} at worst.`,
      story: [
        {
          text: `The session waited ${formatDuration(last.data.durationMs ?? 0)} for the hook.`,
          event: last,
        },
      ],
      fixes: isOver ? [] : [{ action: "manual", label: "Run it less often, or in the background", detail }],
    };
  });
});

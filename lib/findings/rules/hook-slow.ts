import { groupBy, sum } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { type HookTally, SLOW_MS, timingsOf } from "@/domain/hooks/run";
import { formatDuration, formatTotal, plural } from "@/domain/text/format";
import {
  commonDraft,
  type FaultyHook,
  groupByHook,
  slowOrFaultyTallies,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { isOutdated, registeredNow } from "@/lib/findings/analysis/hooks/recovery";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookSlow: Rule = {
  kind: "hook-slow",
  title: "Hook slow",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "One hook took at least 5 s in all, and a quarter of the time in which a session was not waiting " +
      "for its user. The finding gives its median, worst and total. It is resolved when a later session's " +
      "runs take less than half as long.",
    advice: "Narrow its matcher, or make it `async` if the session need not wait for its answer.",
  },
  find,
};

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
  // No wait has ended since, however many Stops a loop has made.
  const [resumed] = history.rows(resumptions, { sessionId, latest: 1 });
  const rows = resumed ? history.rows([...pauses, ...resumptions], { sessionId, to: resumed.at }) : [];
  const steps = rows.filter(({ agentId }) => !agentId);
  const waits = steps.map(({ kind, at }, index) => {
    const before = steps[index - 1];
    if (!before || !pauses.includes(before.kind) || !resumptions.includes(kind)) return 0;
    return Math.max(0, +at - +before.at - (before.kind === event ? totalMs / runs : 0));
  });
  return Math.max(totalMs, (session ? +session.lastEventAt - +session.startedAt : 0) - sum(waits));
}

/** Its runs in a later session took less than half as long. */
const hasSpedUp = (history: History, { tally, last }: FaultyHook, medianMs: number) =>
  history
    .hookTallies({ event: tally.event, from: last.at })
    .filter(
      ({ hook, firstAt, verdict }) => hook === tally.hook && verdict === tally.verdict && firstAt > last.at,
    )
    .slice(-1)
    .some((later) => (timingsOf([later])?.worstMs ?? Infinity) < medianMs / 2);

function find(history: History): Draft[] {
  // The time that a hook spends timing out has a finding of its own.
  const costly = slowOrFaultyTallies(history).filter(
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

  return groupByHook(history, slow).flatMap((faulty) => {
    const { tallies, last } = faulty;
    const timings = timingsOf(tallies);
    if (!timings) return [];
    const [median, worst, total] = [timings.medianMs, timings.worstMs, timings.totalMs].map(formatTotal);
    const share = Math.round((100 * timings.totalMs) / sum(tallies.map((tally) => working.get(tally) ?? 0)));
    const common = commonDraft(faulty, { Median: median, Worst: worst, Total: total });
    const whose = common.sessionIds.length === 1 ? "a session's" : `${common.sessionIds.length} sessions'`;
    const isOver =
      isOutdated(history, faulty) ||
      registeredNow(history, faulty).some(({ async }) => async) ||
      hasSpedUp(history, faulty, timings.medianMs);
    const detail = `Narrow its matcher, or set "async": true if the session need not wait for its answer.${whereOf(faulty)}`;
    return {
      ...common,
      open: !isOver,
      summary: `${subjectOf(faulty)} took ${share}% of ${whose} working time: a total of ${total} in ${plural(common.count, "run")}, with a median of ${median} and ${worst} at worst.`,
      story: [
        {
          text: `The session waited ${formatDuration(last.data.durationMs ?? 0)} for the hook.`,
          event: last,
        },
      ],
      fixes: isOver ? [] : [{ action: "manual", label: "Run it less often, or in the background", detail }],
    };
  });
}

import { groupBy, sum } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { shortPluginName } from "@/domain/hooks/name";
import { timingsOf } from "@/domain/hooks/run";
import { formatDuration, formatTotal, plural } from "@/domain/text/format";
import { adviceFor } from "@/lib/findings/analysis/hooks/advice";
import {
  affectedByRuns,
  commonDraft,
  type FaultyHook,
  groupByHook,
  keyOfHook,
  namedTallies,
  nameOf,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { hasChanged, registeredNow } from "@/lib/findings/analysis/hooks/recovery";
import { type Delay, delaysIn, totalOf } from "@/lib/findings/analysis/hooks/slowness";
import { activeSessionIds } from "@/lib/findings/analysis/recency";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookSlow: Rule = {
  kind: "hook-slow",
  title: "Hook slow",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "A session waited at least 5 s, and a quarter of its working time, for one hook or for one plugin's " +
      "hooks together. The finding gives the median, worst and total. It is resolved when a later session's " +
      "runs take less than half as long.",
    advice: "Narrow its matcher, or make it `async` if the session need not wait for its answer.",
  },
  find,
  affected(history, since) {
    const sessionIds = activeSessionIds(history, since);
    const isSlow = sessionsOf(history, sessionIds).some((tallies) => delaysIn(history, tallies).length > 0);
    return affectedByRuns(history, since, isSlow);
  },
};

/** The time that a hook spends timing out has a finding of its own. */
const verdicts = ["passed", "answered", "blocked", "ignored", "failed"] as const;

/** The runs that were waited for, by session. */
function sessionsOf(history: History, sessionIds?: readonly string[]) {
  const tallies = namedTallies(history, { verdicts, costly: true, sessionIds });
  const awaited = tallies.filter((named) => totalOf([named]) > 0);
  return [...groupBy(awaited, ({ session }) => session.id).values()];
}

function find(history: History): Draft[] {
  const delays = sessionsOf(history).flatMap((tallies) => delaysIn(history, tallies));
  const byCulprit = groupBy(delays, ({ plugin, tallies }) => plugin ?? tallies.map(keyOfHook)[0]);
  return [...byCulprit.values()].flatMap((same) => describe(history, same) ?? []);
}

function describe(history: History, delays: [Delay, ...Delay[]]): Draft | undefined {
  const [{ plugin }] = delays;
  const named = delays.flatMap(({ tallies }) => tallies).sort((a, b) => +a.tally.lastAt - +b.tally.lastAt);
  const hooks = groupByHook(history, named).sort((a, b) => costOf(b) - costOf(a));
  const [slowest, ...others] = hooks;
  const timings = timingsOf(named.map(({ tally }) => tally));
  if (!slowest || !timings) return undefined;

  const waitedMs = sum(delays.map((delay) => delay.waitedMs));
  const share = Math.round((100 * waitedMs) / sum(delays.map(({ workingMs }) => workingMs)));
  const [median, worst, total] = [timings.medianMs, timings.worstMs, waitedMs].map(formatTotal);
  const common = commonDraft([slowest, ...others], {
    Median: median,
    Worst: worst,
    Total: total,
    Hooks: plugin && hooks.map((hook) => `${formatTotal(costOf(hook))} ${nameOf(hook)}`).join("\n"),
  });
  const subject = plugin
    ? `The ${plural(hooks.length, "hook")} of the plugin ${shortPluginName(plugin)} together`
    : subjectOf(slowest);
  const whose = common.sessionIds.length === 1 ? "a session's" : `${common.sessionIds.length} sessions'`;
  // It is over once the hooks that took half of the time have changed.
  const unchanged = hooks.filter((hook) => !isQuicker(history, hook));
  const open = sum(unchanged.map(costOf)) > timings.totalMs / 2;
  const remedy = plugin
    ? {
        label: "Run fewer hooks, or run them in the background",
        detail:
          'Narrow their matchers, merge those of one event, or set "async": true where the session need not wait.',
      }
    : {
        label: "Run it less often, or in the background",
        detail: `Narrow its matcher, or set "async": true if the session need not wait for its answer.${whereOf(slowest)}`,
      };
  const { last } = slowest;
  return {
    ...common,
    ...(plugin && { identity: plugin }),
    open,
    summary: `${subject} took ${share}% of ${whose} working time: a total of ${total} in ${plural(common.count, "run")}, with a median of ${median} and ${worst} at worst.`,
    story: [
      {
        text: `The session waited ${formatDuration(last.data.durationMs ?? 0)} for \`${nameOf(slowest)}\`.`,
        event: last,
      },
    ],
    fixes: open ? adviceFor(slowest.definition, remedy) : [],
  };
}

const costOf = ({ tallies }: FaultyHook) => sum(tallies.map(({ waitedMs }) => waitedMs));

const isQuicker = (history: History, faulty: FaultyHook) =>
  hasChanged(history, faulty) ||
  registeredNow(history, faulty).some(({ async }) => async) ||
  hasSpedUp(history, faulty);

/** Its runs in some later session took less than half as long. */
function hasSpedUp(history: History, { tally, tallies, last }: FaultyHook): boolean {
  const medianMs = timingsOf(tallies)?.medianMs ?? 0;
  return history
    .hookTallies({ event: tally.event, from: last.at, verdicts: [tally.verdict] })
    .filter(({ hook, tool, firstAt }) => hook === tally.hook && tool === tally.tool && firstAt > last.at)
    .some((later) => (timingsOf([later])?.worstMs ?? Infinity) < medianMs / 2);
}

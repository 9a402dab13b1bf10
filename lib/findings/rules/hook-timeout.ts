import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { definitionsOf } from "@/domain/hooks/definitions";
import { commandOfHook, placeOfHook, timeoutProblem } from "@/domain/hooks/hook";
import { formatDuration } from "@/domain/text/format";
import { adviceFor } from "@/lib/findings/analysis/hooks/advice";
import {
  affectedByRuns,
  commonDraft,
  consequenceOf,
  type FaultyHook,
  groupByHook,
  type NamedTally,
  namedTallies,
  severityOf,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { hasChanged, hasPassed, registeredNow } from "@/lib/findings/analysis/hooks/recovery";
import { endOf, flawPeriods } from "@/lib/findings/analysis/hooks/settings-flaws";
import { failingGuardNotice } from "@/lib/findings/analysis/notices";
import type { Draft, Rule } from "@/lib/findings/rule";

const verdicts = ["timeout", "cancelled"] as const;

export const hookTimeout: Rule = {
  kind: "hook-timeout",
  title: "Hook timeout",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "A hook was killed at its time limit. On PreToolUse it is an error, because the tool ran unguarded. " +
      "A SessionEnd hook with no `timeout` has 1.5 s, and only the tap sees it killed. " +
      'A limit that was meant as milliseconds, such as `"timeout": 2000`, is found in the settings ' +
      "before any run.",
    advice:
      "Make the hook quicker, give it a longer `timeout` in seconds, or make it `async` if nothing needs " +
      "its answer.",
  },
  find,
  notice: failingGuardNotice(),
  affected: (history, since) =>
    affectedByRuns(history, since, history.hookTallies({ verdicts, from: since }).length > 0),
};

function find(history: History): Draft[] {
  return [...timeoutsInRuns(history), ...timeoutsInSettings(history)];
}

/** What the client gives a SessionEnd hook that asks for no more. */
const SESSION_END_S = 1.5;

/** Nobody interrupts a session's end. The tap has no duration for a run if it was killed too. */
const isCutOffAtEnd = ({ tally, behind }: NamedTally) =>
  tally.event === "SessionEnd" &&
  !behind.some(({ async }) => async) &&
  (tally.worstMs === 0 || tally.worstMs > (SESSION_END_S * 1000) / 2);

/** The client waits no longer at the end for a plugin's hook, whatever its `timeout`. */
const isPluginsEnd = ({ tally, definition, last }: FaultyHook) =>
  tally.event === "SessionEnd" && Boolean(definition?.plugin ?? last.data.plugin);

function limitOf(faulty: FaultyHook): number | undefined {
  const { timeoutMs, event, durationMs = 0 } = faulty.last.data;
  if (timeoutMs) return timeoutMs / 1000;
  if (isPluginsEnd(faulty)) return durationMs < 2 * SESSION_END_S * 1000 ? SESSION_END_S : undefined;
  return faulty.definition?.timeout ?? (event === "SessionEnd" ? SESSION_END_S : undefined);
}

function fixesFor(faulty: FaultyHook): Fix[] {
  const { tally, definition } = faulty;
  if (isPluginsEnd(faulty)) {
    const detail = `A plugin's "timeout" does not lengthen a session's end. Start Claude Code with this set to 30000.`;
    return [{ action: "manual", label: "Set CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS", detail }];
  }
  if (tally.event === "SessionEnd" && definition?.timeout === undefined) {
    const detail = `Without one, a SessionEnd hook has ${SESSION_END_S} s. Add "timeout": 30, in seconds.${whereOf(faulty)}`;
    return adviceFor(definition, { label: 'Set its "timeout"', detail });
  }
  const detail = `"timeout" is in seconds. A hook whose answer nobody waits for can be "async": true.${whereOf(faulty)}`;
  return adviceFor(definition, { label: "Make it quicker, or give it longer", detail });
}

function timeoutsInRuns(history: History): Draft[] {
  const killed = namedTallies(history, { verdicts }).filter(
    (named) => named.verdict === "timeout" || isCutOffAtEnd(named),
  );
  return groupByHook(history, killed).map((faulty) => {
    const { last, definition } = faulty;
    const seconds = limitOf(faulty);
    const limit = seconds === undefined ? undefined : `${seconds} s`;
    const what = `hit its ${limit ? `limit of ${limit}` : "time limit"} and was killed (a timeout). ${consequenceOf(faulty)}`;
    const hasLonger = registeredNow(history, faulty).some(
      ({ timeout, async }) =>
        definition &&
        !isPluginsEnd(faulty) &&
        (async !== definition.async ||
          (timeout !== definition.timeout && (timeout ?? Infinity) > (seconds ?? 0))),
    );
    const isOver = hasLonger || hasChanged(history, faulty) || hasPassed(history, faulty);
    const { durationMs } = last.data;
    return {
      ...commonDraft([faulty], {
        Limit: limit,
        "Ran for": durationMs ? formatDuration(durationMs) : undefined,
      }),
      open: !isOver,
      severity: severityOf(faulty),
      summary: `${subjectOf(faulty)} ${what}`,
      story: [{ text: `The hook ${what}`, event: last }],
      fixes: isOver ? [] : fixesFor(faulty),
    };
  });
}

/** A limit that was written in milliseconds is found before any run. */
const timeoutsInSettings = (history: History): Draft[] =>
  flawPeriods(history, ({ files }) =>
    definitionsOf(files).flatMap((hook) => {
      const problem = hook.inEffect && timeoutProblem(hook);
      const at = problem && files.find(({ file }) => file === hook.file);
      const identity = JSON.stringify(["unit", hook.plugin?.name ?? hook.file, commandOfHook(hook)]);
      return problem && at ? { identity, at, hook, problem } : [];
    }),
  ).map((period) => {
    const { identity, open, repeats, last } = period;
    const { hook, problem, at } = last;
    const summary = `The ${hook.event} hook \`${hook.name}\` (${placeOfHook(hook)}): ${problem.summary}`;
    return {
      identity,
      open,
      repeats,
      summary,
      hook: commandOfHook(hook),
      story: [
        { text: `${placeOfHook(hook)} has "timeout": ${hook.timeout}.`, event: at.event },
        endOf(period),
      ],
      fixes: open ? adviceFor(hook, problem.fix) : [],
    };
  });

import type { History } from "@/domain/findings/history";
import { definitionsOf } from "@/domain/hooks/definitions";
import { commandOfHook, placeOfHook, timeoutProblem } from "@/domain/hooks/hook";
import { formatDuration, oneLine } from "@/domain/text/format";
import {
  commonDraft,
  consequenceOf,
  faultyHooks,
  severityOf,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { isOutdated, passedSilently, ranWell, registeredNow } from "@/lib/findings/analysis/hooks/recovery";
import { endOf, flawPeriods } from "@/lib/findings/analysis/hooks/settings-flaws";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookTimeout: Rule = {
  kind: "hook-timeout",
  title: "Hook timeout",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "A hook was killed at its time limit. On PreToolUse it is an error, because the tool ran unguarded. " +
      'A limit that was meant as milliseconds, such as `"timeout": 2000`, is found in the settings ' +
      "before any run.",
    advice:
      "Make the hook quicker, give it a longer `timeout` in seconds, or make it `async` if nothing needs " +
      "its answer.",
  },
  find,
};

function find(history: History): Draft[] {
  return [...timeoutsInRuns(history), ...timeoutsInSettings(history)];
}

const timeoutsInRuns = (history: History): Draft[] =>
  faultyHooks(history, "timeout").map((faulty) => {
    const { last, behind, name } = faulty;
    const seconds = last.data.timeoutMs ? last.data.timeoutMs / 1000 : name ? behind[0]?.timeout : undefined;
    const limit = seconds === undefined ? undefined : `${seconds} s`;
    const what = `hit its ${limit ? `limit of ${limit}` : "time limit"} and was killed (a timeout). ${consequenceOf(faulty)}`;
    const hasLonger = registeredNow(history, faulty).some(
      ({ timeout = Infinity, async }) => seconds !== undefined && (async || timeout > seconds),
    );
    const isOver =
      (hasLonger && behind.some(({ timeout }) => timeout !== undefined)) ||
      isOutdated(history, faulty) ||
      ranWell(history, faulty, ["passed", "answered", "blocked"]) ||
      passedSilently(history, faulty);
    const detail = `"timeout" is in seconds. A hook whose answer nobody waits for can be "async": true.${whereOf(faulty)}`;
    const { durationMs } = last.data;
    return {
      ...commonDraft(faulty, {
        Limit: limit,
        "Ran for": durationMs ? formatDuration(durationMs) : undefined,
      }),
      open: !isOver,
      severity: severityOf(faulty),
      summary: `${subjectOf(faulty)} ${what}`,
      story: [{ text: `The hook ${what}`, event: last }],
      fixes: isOver ? [] : [{ action: "manual", label: "Make it quicker, or give it longer", detail }],
    };
  });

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
    const summary = `The ${hook.event} hook \`${oneLine(commandOfHook(hook), 80)}\` (${placeOfHook(hook)}): ${problem.summary}`;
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
      fixes: open ? [{ action: "manual", ...problem.fix }] : [],
    };
  });

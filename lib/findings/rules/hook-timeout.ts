import type { History } from "@/domain/findings/history";
import { formatDuration } from "@/domain/text/format";
import {
  accountOf,
  consequenceOf,
  severityOf,
  subjectOf,
  troublesOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { isOutdated, passedSilently, ranWell, registeredNow } from "@/lib/findings/analysis/hooks/recovery";
import { timeoutsInSettings } from "@/lib/findings/analysis/hooks/settings-timeouts";
import { detector } from "@/lib/findings/rule";

const timeoutsInRuns = (history: History) =>
  troublesOf(history, "timeout").map((trouble) => {
    const { last, behind, name } = trouble;
    const seconds = last.data.timeoutMs ? last.data.timeoutMs / 1000 : name ? behind[0]?.timeout : undefined;
    const limit = seconds === undefined ? undefined : `${seconds} s`;
    const what = `hit its ${limit ? `limit of ${limit}` : "time limit"} and was killed (a timeout). ${consequenceOf(trouble)}`;
    const hasLonger = registeredNow(history, trouble).some(
      ({ timeout = Infinity, async }) => seconds !== undefined && (async || timeout > seconds),
    );
    const isOver =
      (hasLonger && behind.some(({ timeout }) => timeout !== undefined)) ||
      isOutdated(history, trouble) ||
      ranWell(history, trouble, ["passed", "answered", "blocked"]) ||
      passedSilently(history, trouble);
    const detail = `"timeout" is in seconds. A hook whose answer nobody waits for can be "async": true.${whereOf(trouble)}`;
    const { durationMs } = last.data;
    return {
      ...accountOf(trouble, { Limit: limit, "Ran for": durationMs ? formatDuration(durationMs) : undefined }),
      open: !isOver,
      severity: severityOf(trouble),
      summary: `${subjectOf(trouble)} ${what}`,
      story: [{ text: `The hook ${what}`, event: last }],
      fixes: isOver
        ? []
        : [{ action: "manual" as const, label: "Make it quicker, or give it longer", detail }],
    };
  });

export const hookTimeout = detector("hook-timeout", (history) => [
  ...timeoutsInRuns(history),
  ...timeoutsInSettings(history),
]);

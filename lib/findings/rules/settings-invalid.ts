import type { History } from "@/domain/findings/history";
import { describeInvalid, invalidAmong } from "@/lib/findings/analysis/hooks/invalid-settings";
import { endOf, flawPeriods } from "@/lib/findings/analysis/hooks/settings-flaws";
import type { Draft, Rule } from "@/lib/findings/rule";

export const settingsInvalid: Rule = {
  kind: "settings-invalid",
  title: "Settings invalid",
  severity: "error",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "Claude Code cannot load a settings file, so none of its hooks run. The cause is a comment, a " +
      "trailing comma, or any value that [the client rejects](debugging.md#check-the-set-up), such as " +
      '`"cleanupPeriodDays": 0`. Of a misshapen hook that is not on PreToolUse or PermissionRequest, ' +
      "2.1.358 drops only the hook.",
    advice: "Mend the line that the finding names.",
  },
  find,
};

function find(history: History): Draft[] {
  return flawPeriods(history, ({ files }) =>
    invalidAmong(files).map((at) => ({ identity: at.file, at })),
  ).map((period) => {
    const { identity, open, repeats, last } = period;
    const { summary, fix } = describeInvalid(last.at);
    return {
      identity,
      open,
      repeats,
      summary,
      story: [{ text: summary, event: last.at.event }, endOf(period)],
      fixes: open ? [{ action: "manual", ...fix }] : [],
    };
  });
}

import type { History } from "@/domain/findings/history";
import { definitionsOf } from "@/domain/hooks/definitions";
import { commandOfHook, placeOfHook } from "@/domain/hooks/hook";
import { describeDuplicate, duplicatesAmong } from "@/lib/findings/analysis/hooks/duplicates";
import { endOf, flawPeriods } from "@/lib/findings/analysis/hooks/settings-flaws";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookDuplicate: Rule = {
  kind: "hook-duplicate",
  title: "Hook duplicate",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "One command is in a settings file and in an enabled plugin, on the same event with matchers that " +
      "overlap, so it runs twice. The same command in two settings files runs once.",
    advice: "Remove it from the settings file.",
  },
  find,
};

function find(history: History): Draft[] {
  return flawPeriods(history, ({ folder, files }) =>
    duplicatesAmong(definitionsOf(files), { project: folder, home: files[0]?.home }).flatMap((duplicate) => {
      const [at, plugin] = [duplicate.inSettings, duplicate.inPlugin].map((hook) =>
        files.find(({ file }) => file === hook.file),
      );
      return at ? { ...duplicate, at, plugin } : [];
    }),
  ).map((period) => {
    const { identity, open, repeats, last } = period;
    const { summary, fix } = describeDuplicate(last);
    return {
      identity,
      open,
      repeats,
      summary,
      hook: commandOfHook(last.inSettings),
      story: [
        { text: `${placeOfHook(last.inSettings)} registers it.`, event: last.at.event },
        { text: `So does ${placeOfHook(last.inPlugin)}.`, event: last.plugin?.event },
        endOf(period),
      ],
      fixes: open ? [{ action: "manual", ...fix }] : [],
    };
  });
}

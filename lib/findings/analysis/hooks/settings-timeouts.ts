import type { History } from "@/domain/findings/history";
import { definitionsOf, nameOfHook, placeOfHook, timeoutProblem } from "@/domain/hooks/hook";
import { oneLine } from "@/domain/text/format";
import { endOf, spellsOf } from "./settings-spells";

/** The accounts of `hook-timeout` that need no run: a limit that was written in milliseconds. */
export const timeoutsInSettings = (history: History) =>
  spellsOf(history, ({ files }) =>
    definitionsOf(files).flatMap((hook) => {
      const problem = hook.inEffect && timeoutProblem(hook);
      const at = problem && files.find(({ file }) => file === hook.file);
      const identity = JSON.stringify(["unit", hook.plugin?.name ?? hook.file, nameOfHook(hook)]);
      return problem && at ? { identity, at, hook, problem } : [];
    }),
  ).map((spell) => {
    const { identity, open, repeats, last } = spell;
    const { hook, problem, at } = last;
    const summary = `The ${hook.event} hook \`${oneLine(nameOfHook(hook), 80)}\` (${placeOfHook(hook)}): ${problem.summary}`;
    return {
      identity,
      open,
      repeats,
      severity: "warning" as const,
      summary,
      hook: nameOfHook(hook),
      story: [
        { text: `${placeOfHook(hook)} has "timeout": ${hook.timeout}.`, event: at.event },
        endOf(spell),
      ],
      fixes: open ? [{ action: "manual" as const, ...problem.fix }] : [],
    };
  });

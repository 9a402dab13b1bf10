import { unique } from "@/domain/collections";
import { commandOfHook, placeOfHook } from "@/domain/hooks/hook";
import { formatList } from "@/domain/text/format";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { describeMisread } from "@/lib/claude/hook-code/describe";
import { adviceFor } from "@/lib/findings/analysis/hooks/advice";
import { type FlawedHooks, flawedHooks, type Search } from "@/lib/findings/analysis/hooks/flawed-hooks";
import { originOf } from "@/lib/findings/analysis/hooks/session-hooks";
import { sinceThen } from "@/lib/findings/analysis/recurring";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookBadInput: Rule = {
  kind: "hook-bad-input",
  title: "Hook bad input",
  severity: "warning",
  alarms: false,
  content: "none",
  manual: {
    meaning:
      "A hook's command or script reads what Claude Code never gives it, such as `$CLAUDE_TOOL_INPUT`, `$1`, " +
      "or `.tool_input` on Stop. Shell, Python and JavaScript are read. A fallback beside standard input is not counted.",
    advice: "Read the field that the finding names from standard input.",
  },
  find: (history, from) => flawedHooks(history, from, search).flatMap(toDraft),
  affected: sinceThen,
};

const search: Search = {
  flawOf: (hook) =>
    hook.inEffect && hook.code?.misreads.length
      ? JSON.stringify([originOf(hook), hook.event, commandOfHook(hook)])
      : undefined,
  bearsOn: (hook, trigger) => selectHooks(trigger, [hook]).some(({ fires }) => fires),
};

function toDraft({ hooks, session: _, version, ending, ...found }: FlawedHooks): Draft[] {
  const [hook] = hooks;
  const misreads = hook.code?.misreads ?? [];
  const [first, ...others] = misreads.map((misread) => ({
    ...misread,
    ...describeMisread(hook.event, misread),
  }));
  if (!first) return [];
  const also = others.length > 0 ? ` Nor is it given ${formatList(others.map(({ name }) => name))}.` : "";
  const isBlindGuard =
    hook.event === "PreToolUse" && misreads.some(({ meant }) => meant?.startsWith("tool_"));
  const detail = unique([first, ...others].map(({ fix }) => fix.detail)).join("\n");
  const draft: Draft = {
    ...found,
    severity: isBlindGuard ? "error" : "warning",
    summary: `The ${hook.event} hook \`${hook.name}\` ${first.clause}${also} ${first.fix.label}.`,
    hook: commandOfHook(hook),
    story: [
      { text: `${placeOfHook(hook)} registers it.`, event: version.event },
      { text: `It was run here, with nothing in ${first.name}.`, event: found.repeats.at(-1) },
      ending,
    ],
    facts: [{ label: "Defined in", value: unique(hooks.map(placeOfHook)).join("\n") }],
    fixes: found.open ? adviceFor(hook, { label: first.fix.label, detail }) : [],
  };
  return [draft];
}

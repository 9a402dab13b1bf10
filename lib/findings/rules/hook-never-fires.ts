import { unique } from "@/domain/collections";
import { commandOfHook, type HookDefinition, type HookProblem, placeOfHook } from "@/domain/hooks/hook";
import { digestOf } from "@/domain/kinds";
import { formatList, oneLine, plural } from "@/domain/text/format";
import { hasTool } from "@/lib/claude/dispatch/events";
import { wasMeantFor } from "@/lib/claude/dispatch/never-fires";
import { missedToolsProblem, neverFiresProblem } from "@/lib/claude/settings/dead-hook";
import { adviceFor } from "@/lib/findings/analysis/hooks/advice";
import { type FlawedHooks, flawedHooks, type Search } from "@/lib/findings/analysis/hooks/flawed-hooks";
import { originOf } from "@/lib/findings/analysis/hooks/session-hooks";
import { sinceThen } from "@/lib/findings/analysis/recurring";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookNeverFires: Rule = {
  kind: "hook-never-fires",
  title: "Hook never fires",
  severity: "warning",
  alarms: false,
  content: { quotes: "the calls that it missed" },
  manual: {
    meaning:
      "A hook cannot run: its matcher is `bash`, `Bash(git *)` or `*Edit`, it has an `if` on an event with no " +
      "tool, or the session did not read its file. Or it runs for only some of the tools that it names, as with " +
      "`bash|Edit`. On PreToolUse it is an error.",
    advice: "Use the corrected line or place that the finding gives.",
  },
  find: (history, from) => flawedHooks(history, from, search).flatMap(toDraft),
  affected: sinceThen,
  notice({ status, summary, evidence }, session, history) {
    const missedCall = evidence.some((id) => history.event("PreToolUse", id)?.sessionId === session.id);
    return status === "open" && missedCall
      ? `a safety hook of this session is not running. ${summary}`
      : undefined;
  },
};

const problemOf = (hook: HookDefinition, clientVersion: string | null) =>
  neverFiresProblem(hook, clientVersion) ?? missedToolsProblem(hook, clientVersion);

const search: Search = {
  flawOf: (hook, { clientVersion }) =>
    problemOf(hook, clientVersion) &&
    JSON.stringify([originOf(hook), hook.off?.cause ?? [hook.event, hook.matcher, hook.condition]]),
  bearsOn: wasMeantFor,
};

const NAMES_SHOWN = 3;
const CALLS_SHOWN = 5;

function subjectOf(hooks: FlawedHooks["hooks"], { code }: HookProblem): string {
  const names = unique(hooks.map(({ name }) => `\`${name}\``));
  const more = names.length > NAMES_SHOWN ? [`${names.length - NAMES_SHOWN} more`] : [];
  const [event, other] = unique(hooks.map(({ event }) => event));
  const list = formatList([...names.slice(0, NAMES_SHOWN), ...more]);
  const [one, many] = code === "misses-tools" ? ["misses calls", "miss calls"] : ["never runs", "never run"];
  return `The ${other ? "" : `${event} `}${names.length > 1 ? `hooks ${list} ${many}` : `hook ${list} ${one}`}`;
}

function toDraft({ hooks, session, version, ending, ...found }: FlawedHooks): Draft[] {
  const [hook] = hooks;
  const problem = problemOf(hook, session.clientVersion);
  if (!problem) return [];
  const { repeats } = found;
  const missed = repeats.map(({ kind, data }) => {
    const { tool, label } = digestOf(kind, data);
    return oneLine([tool ?? kind, label].filter(Boolean).join(": "), 100);
  });
  const count = plural(missed.length, repeats.every(({ kind }) => hasTool(kind)) ? "call" : "event");
  const facts = { "Defined in": unique(hooks.map(placeOfHook)), Missed: missed.slice(-CALLS_SHOWN) };
  const draft: Draft = {
    ...found,
    severity: hooks.some(({ event }) => event === "PreToolUse") ? "error" : "warning",
    summary: `${subjectOf(hooks, problem)}. ${problem.summary}${missed.length > 0 ? ` That left out ${count}.` : ""}`,
    hook: commandOfHook(hook),
    story: [
      { text: `${placeOfHook(hook)} registers it.`, event: version.event },
      { text: `It did not run for ${missed.at(-1)}`, event: repeats.at(-1) },
      ending,
    ],
    facts: Object.entries(facts).flatMap(([label, lines]) =>
      lines.length > 0 ? { label, value: lines.join("\n") } : [],
    ),
    fixes: found.open ? adviceFor(hook, problem.fix) : [],
  };
  return [draft];
}

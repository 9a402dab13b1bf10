import type { HookEntry } from "@/domain/hooks/hook";
import type { NeverFires, Trigger } from "@/domain/hooks/selection";
import { featuresOf, type Has } from "./client";
import { parseRule, testCondition } from "./condition";
import { type HalfDead, respelt, whyDeadMatcher, whyHalfDead } from "./dead-matcher";
import { hasTool, whyUnsupported } from "./events";
import { matches, matchesAll, testMatcher } from "./matcher";
import { knownTools } from "./tools";

/** What can be told from the definition alone. Whether its file is read is another matter: see `off`. */
export function whyNeverFires(hook: HookEntry, clientVersion?: string | null): NeverFires | undefined {
  const { event, matcher } = hook;
  const has = featuresOf(clientVersion);
  const unsupported = whyUnsupported(hook);
  if (unsupported) return { cause: "type", reason: unsupported };

  const ignoresMatcher = matchesAll(matcher) || (event === "SubagentStop" && !has("subagent-stop-matchers"));
  const dead = (ignoresMatcher ? undefined : whyDeadMatcher(matcher, event, has)) ?? whyDeadIf(hook, has);
  const fields = Object.entries({ matcher: dead?.meant?.matcher, if: dead?.meant?.condition });
  const corrected = fields.flatMap(([key, value]) => (value ? `"${key}": ${JSON.stringify(value)}` : []));
  return dead && { ...dead, corrected: corrected.join(", ") || undefined };
}

export const whyMissesTools = (
  { event, matcher }: HookEntry,
  clientVersion?: string | null,
): HalfDead | undefined =>
  matchesAll(matcher) ? undefined : whyHalfDead(matcher, event, featuresOf(clientVersion));

function whyDeadIf({ event, matcher, condition }: HookEntry, has: Has): NeverFires | undefined {
  if (!condition || !has("if")) return undefined;
  const dead = (why: string, meant?: NeverFires["meant"]): NeverFires => ({
    cause: "if",
    reason: `Its "if", ${condition}, ${why}.`,
    meant,
  });
  if (!hasTool(event))
    return dead(`never holds, since ${event} has no tool call to test`, { condition: null });

  const { tool, content = "" } = parseRule(condition);
  if (/^\w+ *[|,]/.test(tool) || /\) *(?:\|\|?|&&|,|or|OR) *[A-Z]\w+\(/.test(content))
    return dead("has several rules, and can hold only one: give each a hook of its own");
  const spelt = respelt(tool.trim(), knownTools);
  if (spelt && spelt !== tool)
    return dead(`names no tool: the name is ${spelt}`, { condition: condition.replace(tool, spelt) });
  if (/[^\w*-]/.test(tool)) return dead("is no permission rule, such as Bash(git *)");

  const names = tool === "Task" || tool === "Agent" ? ["Task", "Agent"] : [tool];
  if (!spelt || names.some((name) => matches(matcher, name, event, has))) return undefined;
  // Unlike a permission rule, an `if` on Edit does not cover Write.
  const isSibling = tool === "Edit" && matches(matcher, "Write", event, has);
  const meant = isSibling ? { condition: condition.replace(tool, "Write") } : { matcher: tool };
  return dead(`is for ${tool}, which its matcher "${matcher}" leaves out`, meant);
}

/** Whether the hook would have run for this, had it been written as its author meant, and been in effect. */
export function wasMeantFor(hook: HookEntry, trigger: Trigger): boolean {
  if (hook.event !== trigger.event) return false;
  const dead = whyNeverFires(hook, trigger.clientVersion);
  const missed = dead ? undefined : whyMissesTools(hook, trigger.clientVersion);
  if (missed && !missed.tools.includes(trigger.tool ?? "")) return false;
  // With no telling what a matcher was meant to be, no call can be said to be missed.
  if (dead?.cause === "matcher" && !dead.meant) return false;
  const { matcher, condition } = { ...hook, ...dead?.meant, ...(missed && { matcher: missed.meant }) };
  const isLegible = dead?.cause !== "if" || dead.meant !== undefined;
  return (
    testMatcher(matcher, trigger).fires !== false &&
    (!condition || !isLegible || testCondition(condition, trigger).fires !== false)
  );
}

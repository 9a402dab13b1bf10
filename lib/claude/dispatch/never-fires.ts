import type { HookEntry } from "@/domain/hooks/hook";
import type { NeverFires, Trigger } from "@/domain/hooks/selection";
import { hasTool, traitsOf } from "./events";
import { matches, matchesAll, patternOf } from "./matcher";

/** What can be told from the definition alone. Whether its file is read is another matter: see `off`. */
export function whyNeverFires(hook: HookEntry, _clientVersion?: string): NeverFires | undefined {
  const { event, matcher, condition } = hook;
  if (condition && !hasTool(event)) {
    const reason = `It has an "if", and ${event} has no tool call to test.`;
    return { cause: "if", reason, meant: { condition: null } };
  }
  if (!matchesAll(matcher) && traitsOf(event)?.subject && !patternOf(matcher))
    return { cause: "matcher", reason: `Its matcher "${matcher}" is not a valid regular expression.` };
}

/** Whether the hook would have run for this, had it been written as its author meant, and been in effect. */
export function wasMeantFor(hook: HookEntry, trigger: Trigger): boolean {
  const { matcher } = { ...hook, ...whyNeverFires(hook, trigger.clientVersion)?.meant };
  const { event, tool, subject = tool } = trigger;
  return hook.event === event && (subject === undefined || matches(matcher, subject));
}

import type { HookDefinition } from "@/domain/hooks/hook";
import type { Ruling, Selection, Trigger } from "@/domain/hooks/selection";
import { hasTool, traitsOf } from "./events";
import { matches, matchesAll } from "./matcher";

/** A row for each hook on the trigger's event, in the order of the definitions. */
export const selectHooks = (trigger: Trigger, definitions: readonly HookDefinition[]): Selection[] =>
  definitions
    .filter(({ event }) => event === trigger.event)
    .map((definition) => ({ definition, ...rule(definition, trigger) }));

function rule({ inEffect, matcher, condition }: HookDefinition, trigger: Trigger): Ruling {
  const { event, tool, subject = tool } = trigger;
  if (!inEffect) return { fires: false, cause: "off", reason: "It is switched off." };
  if (!matchesAll(matcher) && traitsOf(event)?.subject) {
    if (subject === undefined)
      return { fires: null, cause: "matcher", reason: "What its matcher is tested against is not known." };
    if (!matches(matcher, subject))
      return {
        fires: false,
        cause: "matcher",
        reason: `Its matcher "${matcher}" does not match ${subject}.`,
      };
  }
  if (!condition) return { fires: true, cause: "matched", reason: "Its matcher matches." };
  return hasTool(event)
    ? { fires: null, cause: "if", reason: `It runs if the call matches ${condition}.` }
    : { fires: false, cause: "if", reason: `It has an "if", and ${event} has no tool call to test.` };
}

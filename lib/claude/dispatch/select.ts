import { commandOfHook, type HookDefinition, placeOfHook } from "@/domain/hooks/hook";
import type { Ruling, Selection, Trigger } from "@/domain/hooks/selection";
import { featuresOf, type Has } from "./client";
import { testCondition } from "./condition";
import { whyUnsupported } from "./events";
import { testMatcher } from "./matcher";

/** A row for each hook on the trigger's event, in the order of the definitions. */
export function selectHooks(trigger: Trigger, definitions: readonly HookDefinition[]): Selection[] {
  const has = featuresOf(trigger.clientVersion);
  const rows = definitions
    .filter(({ event }) => event === trigger.event)
    .map((definition) => ({ definition, ...ruleOn(definition, trigger) }));

  // Of the copies that match, the client keeps the last.
  const candidates = rows.filter(({ fires }) => fires !== false);
  const certainLast = [...candidates, ...candidates.filter(({ fires }) => fires)];
  const kept = new Map(certainLast.map(({ definition }) => [identityOf(definition, has), definition]));
  return rows.map((row) => {
    const { definition } = row;
    const twin = row.fires !== false && kept.get(identityOf(definition, has));
    if (!twin || twin === definition) return row;
    const reason = `The same hook is at ${placeOfHook(twin)}, and the client runs it once.`;
    return { definition, fires: false, cause: "duplicate", reason };
  });
}

function identityOf(hook: HookDefinition, has: Has): string {
  const owner = has("copies-by-plugin") && (hook.plugin?.root ?? (hook.scope?.kind === "skill" && hook.file));
  const { type, shell = "bash", args, condition } = hook;
  return JSON.stringify([owner, type, shell, commandOfHook(hook), args, has("if") && condition]);
}

function ruleOn(hook: HookDefinition, trigger: Trigger): Ruling {
  const { inEffect, off, scope, matcher, condition } = hook;
  if (!inEffect) return { fires: false, cause: "off", reason: `It is off: ${off?.reason}.` };
  const unsupported = whyUnsupported(hook);
  if (unsupported) return { fires: false, cause: "type", reason: unsupported };

  const tests: Ruling[] = [{ cause: "matcher", ...testMatcher(matcher, trigger) }];
  if (condition) tests.push({ cause: "if", ...testCondition(condition, trigger) });
  if (scope) {
    const reason = `It runs only while the ${scope.kind} ${scope.name} is in use.`;
    tests.push({ cause: "scope", fires: null, reason });
  }
  const decisive = tests.find(({ fires }) => fires === false) ?? tests.find(({ fires }) => fires === null);
  return decisive ?? { fires: true, cause: "matched", reason: tests.map(({ reason }) => reason).join(" ") };
}

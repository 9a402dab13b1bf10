import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import type { HookTally, TallyKey, Verdict } from "@/domain/hooks/run";

type Ran = Pick<TallyKey, "event" | "hook" | "via" | "tool">;

/** The definitions that can have made a run. The client shows a hook's status message in place of its command. */
export const definitionsBehind = (ran: Ran, hooks: readonly HookDefinition[]): HookDefinition[] =>
  hooks.filter((hook) => {
    if (hook.event !== ran.event || hook.ours) return false;
    if (ran.hook) return commandOfHook(hook) === ran.hook || hook.statusMessage === ran.hook;
    const isOfKind = ran.via === "http" ? hook.type === "http" : hook.async === (ran.via === "async");
    return hook.inEffect && isOfKind && (!ran.tool || matchesTool(hook.matcher, ran.tool));
  });

/** The hooks, other than ours, that an event sets off. `tool` is "" for an event that has none. */
export const hooksOn = (event: string, tool: string, hooks: readonly HookDefinition[]) =>
  hooks.filter(
    (hook) =>
      hook.event === event && hook.inEffect && !hook.ours && (!tool || matchesTool(hook.matcher, tool)),
  );

function matchesTool(matcher: string | null, tool: string): boolean {
  if (!matcher || matcher === "*") return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/\s*[|,]\s*/).includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}

/** What a run's hook is known by. It stays "" when the client did not say and several can be meant. */
export function nameBehind(ran: Ran, behind: readonly HookDefinition[]): string {
  const [name = ran.hook, ...others] = new Set(behind.map(commandOfHook));
  return others.length === 0 ? name : ran.hook;
}

/** Older clients do not say that a run timed out. One that outlasted its limit did. */
export function verdictBehind(tally: HookTally, behind: readonly HookDefinition[]): Verdict {
  if (tally.verdict !== "cancelled") return tally.verdict;
  const times = Object.keys(tally.durations).map(Number);
  const outlasts = ({ timeout }: HookDefinition) => timeout && times.every((ms) => ms >= timeout * 1000);
  return times.length > 0 && behind.some(outlasts) ? "timeout" : "cancelled";
}

import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import type { HookTally, TallyKey, Verdict } from "@/domain/hooks/run";
import { canSpell, isSameSpelling } from "@/domain/hooks/spelling";
import { testMatcher } from "./matcher";

type Ran = Pick<TallyKey, "event" | "hook" | "via" | "tool">;

/** The definitions that can have made a run. */
export function definitionsBehind(ran: Ran, hooks: readonly HookDefinition[]): HookDefinition[] {
  const { event, hook: told, via, tool } = ran;
  if (!told) {
    const called = hooksOn(event, tool, hooks);
    if (via === "http") return called.filter(({ type }) => type === "http");
    // Any hook can send itself to the background.
    return firstOf(called, [({ async }) => async === (via === "async"), () => via === "async"]);
  }
  // The client shows a hook's status message in place of its command, and after an exit 2 its plugin's folder.
  const named = firstOf(
    hooks.filter((hook) => hook.event === event && !hook.ours),
    [
      (hook) => spellingsOf(hook).some((spelling) => isSameSpelling(spelling, told)),
      (hook) => canSpell(commandOfHook(hook), told),
    ],
  );
  // It did run, so if no matcher fits, the settings have changed since.
  return firstOf(named, [({ matcher }) => fits(matcher, event, tool), () => true]);
}

/** Those that pass the first test that any pass. */
const firstOf = (hooks: HookDefinition[], tests: ((hook: HookDefinition) => boolean)[]) =>
  tests.map((test) => hooks.filter(test)).find(({ length }) => length > 0) ?? [];

function spellingsOf(hook: HookDefinition): string[] {
  const command = commandOfHook(hook);
  const filled = hook.plugin && command.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => hook.plugin?.root ?? "");
  return [command, filled, hook.statusMessage].flatMap((spelling) => spelling ?? []);
}

/** The hooks, other than ours, that an event sets off. `tool` is "" for an event that has none. */
export const hooksOn = (event: string, tool: string, hooks: readonly HookDefinition[]) =>
  hooks.filter(
    (hook) => hook.event === event && hook.inEffect && !hook.ours && fits(hook.matcher, event, tool),
  );

const fits = (matcher: string | null, event: string, tool: string) =>
  testMatcher(matcher, { event, subject: tool }).fires !== false;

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

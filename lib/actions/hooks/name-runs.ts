import { getSession } from "@/db/queries/sessions";
import { hookSetupOf } from "@/db/queries/settings";
import type { Event } from "@/domain/events/event";
import { describeEffects, mainEffectOf } from "@/domain/hooks/effect";
import { nameOfRun, UNNAMED_HOOK } from "@/domain/hooks/firing";
import { describeDeed } from "@/domain/hooks/firing-text";
import type { HookDefinition } from "@/domain/hooks/hook";
import { hooksAt } from "@/domain/hooks/settings";
import { dataOf } from "@/domain/kinds";
import { effectsOf } from "@/lib/claude/dispatch/effects";
import { hooksBehind } from "@/lib/claude/firing/attribute";
import type { Context } from "@/lib/runtime/context";
import { explainEvent } from "./explain-event";

export interface RunName {
  /** The hook's short name. */
  name: string;
  /** One line on who ran and what it did: "Denied by guard: no force pushes". */
  label: string;
}

/**
 * Returns the way to name the hook of a `hook.run`, which takes the settings of its time: a transcript knows
 * neither plugins nor ids. It reads those once, so make a new one for each batch of events.
 */
export function runNamer(context: Pick<Context, "db" | "env">): (event: Event) => RunName {
  const sessions = new Map<string, (at: Date) => HookDefinition[]>();

  function hooksOfSession(sessionId: string): (at: Date) => HookDefinition[] {
    const known = getSession(context.db, sessionId);
    if (!known) return () => [];
    const { session, versions } = hookSetupOf(context.db, known);
    const changes = [
      ...versions.map(({ event }) => +event.at),
      ...[...(session.launches ?? []), ...(session.goals ?? [])].map(({ at }) => at),
    ];
    const periods: HookDefinition[][] = [];
    return (at) => (periods[changes.filter((time) => time <= +at).length] ??= hooksAt(versions, session, at));
  }

  function nameOf({ id, at, sessionId, data }: Event): string {
    const run = dataOf("hook.run", data);
    if (sessionId === null) return nameOfRun(run);
    const hooks = sessions.get(sessionId) ?? hooksOfSession(sessionId);
    sessions.set(sessionId, hooks);
    const [only, another] = new Set(hooksBehind(run, hooks(at)).map(({ name }) => name));
    if (only === undefined) return nameOfRun(run);
    if (run.command && another === undefined) return only;
    // It takes the whole firing to choose among several.
    return explainEvent(context, id).hooks.find((hook) => hook.run?.id === id)?.name ?? UNNAMED_HOOK;
  }

  return (event) => {
    const [name, run] = [nameOf(event), dataOf("hook.run", event.data)];
    const effects = effectsOf(run);
    const main = mainEffectOf(effects);
    if (main?.kind === "denied" || main?.kind === "blocked" || main?.kind === "halted")
      return { name, label: describeDeed({ ...main, by: name }) };
    return { name, label: `${run.event}: ${name}${main ? ` · ${describeEffects(effects)}` : ""}` };
  };
}

import { listEventRows } from "@/db/queries/events";
import { isPartOfFiring } from "@/db/queries/firing";
import type { ConsideredHook, Firing } from "@/domain/hooks/firing";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import { explainEvent } from "@/lib/actions/hooks/explain-event";
import type { Context } from "@/lib/runtime/context";

/** Each firing of a session, once. */
export function firingsOf(context: Context, sessionId: string): Firing[] {
  const rows = listEventRows(context.db, { sessionId }).items.filter(isPartOfFiring);
  const explained = new Set<number | undefined>();
  return rows.flatMap(({ id, kind }) => {
    if (explained.has(id) || (kind.includes(".") && kind !== "hook.run")) return [];
    const firing = explainEvent(context, id);
    explained.add(firing.recorded?.eventId ?? id);
    for (const { run } of firing.hooks) explained.add(run?.id);
    return firing;
  });
}

export const isHook = (hook: HookDefinition, { event }: Firing, seen: ConsideredHook) =>
  hook.event === event &&
  hook.file === seen.file &&
  hook.line === seen.line &&
  hook.matcher === seen.matcher &&
  (hook.condition ?? null) === seen.condition &&
  commandOfHook(hook) === seen.command;

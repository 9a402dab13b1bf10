import type { Db } from "@/db/open";
import { latestSteps } from "@/db/queries/hook-waits";
import type { HookReport } from "@/domain/hooks/report";
import { type SessionWait, WAIT_EVENTS, waitOf } from "@/domain/hooks/wait";
import type { Session } from "@/domain/sessions/session";

/**
 * How long each session waited on hooks. `hooks` are those of their project. Only its present definition says
 * that a hook is `async`, so one that has none counts as waited for.
 */
export function reportWaits(
  db: Db,
  sessions: readonly Session[],
  hooks: readonly HookReport[],
): SessionWait[] {
  const background = hooks.flatMap(({ definition, command, event }) =>
    definition?.async ? { event, names: [command, definition.statusMessage] } : [],
  );
  const isAsync = (event: string, hook: string) =>
    background.some((one) => one.event === event && one.names.includes(hook));
  return sessions.map(({ id }) => {
    const steps = latestSteps(db, id, WAIT_EVENTS, isAsync);
    return { sessionId: id, partial: steps.length === WAIT_EVENTS, ...waitOf(steps) };
  });
}

import { and, desc, eq, gt, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { hookRuns } from "@/db/schema/hook-runs";
import { oncePerDb } from "@/db/statement";
import type { Step } from "@/domain/hooks/wait";

const latest = oncePerDb((db) =>
  db
    .select({
      at: sql<number>`${events.at}`,
      kind: sql<string>`iif(${events.kind} = 'SessionStart' and ${events.label} glob '*compact*', 'PostCompact', ${events.kind})`,
      agentId: events.agentId,
      durationMs: events.durationMs,
      event: hookRuns.event,
      hook: hookRuns.hook,
    })
    .from(events)
    .leftJoin(
      hookRuns,
      and(
        eq(hookRuns.id, sql`iif(${events.kind} = 'hook.run', ${events.id}, null)`),
        gt(hookRuns.waitedMs, 0),
      ),
    )
    .where(eq(events.sessionId, sql.placeholder("sessionId")))
    .orderBy(desc(events.at))
    .limit(sql.placeholder("limit"))
    .prepare(),
);

/** A session's latest events, oldest first. `isAsync` knows the hooks that it does not wait for. */
export function latestSteps(
  db: Db,
  sessionId: string,
  limit: number,
  isAsync: (event: string, hook: string) => boolean,
): Step[] {
  const rows = latest(db).all({ sessionId, limit });
  return rows.reverse().map(({ at, kind, agentId, durationMs, event, hook }) => {
    return {
      at,
      kind,
      agentId,
      durationMs,
      awaited: event !== null && hook !== null && !isAsync(event, hook),
    };
  });
}

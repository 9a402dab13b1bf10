import { sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { hookRuns } from "@/db/schema/hook-runs";
import type { Step } from "@/lib/events/hook-wait";

type Row = [
  at: number,
  kind: string,
  agentId: string | null,
  durationMs: number | null,
  event: string | null,
  hook: string,
];

/** A session's latest events, oldest first. `isAsync` knows the hooks that it does not wait for. */
export function latestSteps(
  db: Db,
  sessionId: string,
  limit: number,
  isAsync: (event: string, hook: string) => boolean,
): Step[] {
  const rows = db.values<Row>(sql`
    select ${events.at},
      iif(${events.kind} = 'SessionStart' and ${events.label} glob '*compact*', 'PostCompact', ${events.kind}),
      ${events.agentId}, ${events.durationMs}, ${hookRuns.event}, ${hookRuns.hook}
    from ${events} left join ${hookRuns}
      on ${hookRuns.id} = iif(${events.kind} = 'hook.run', ${events.id}, null) and ${hookRuns.via} != 'async'
    where ${events.sessionId} = ${sessionId}
    order by ${events.at} desc limit ${limit}`);
  return rows.reverse().map(([at, kind, agentId, durationMs, event, hook]) => {
    return { at, kind, agentId, durationMs, awaited: event !== null && !isAsync(event, hook) };
  });
}

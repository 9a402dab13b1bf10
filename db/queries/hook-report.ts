import { and, asc, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { hookRuns, hookTallies } from "@/db/schema/hook-runs";
import { oncePerDb } from "@/db/statement";
import type { HookTally, TallyKey } from "@/domain/hooks/run";
import type { RunRow } from "@/domain/hooks/tally";
import { among } from "./match";

export const talliesIn = (db: Db, sessionIds: readonly string[]): HookTally[] =>
  db
    .select()
    .from(hookTallies)
    .where(among(hookTallies.sessionId, sessionIds))
    .orderBy(hookTallies.firstAt)
    .all();

const withKey = oncePerDb((db) => {
  const names = ["sessionId", "event", "hook", "via", "tool", "verdict"] as const;
  return db
    .select()
    .from(hookRuns)
    .where(and(...names.map((name) => eq(hookRuns[name], sql.placeholder(name)))))
    .orderBy(asc(hookRuns.at), asc(hookRuns.id))
    .prepare();
});

/** The runs that a tally counts, oldest first. */
export const runsOfTally = (db: Db, key: TallyKey): RunRow[] => withKey(db).all({ ...key });

/** The tools for which these sessions had an event of one kind. The index holds all that is asked. */
export const toolsCalled = (db: Db, sessionIds: readonly string[], kind: string): string[] =>
  db
    .all<{ tool: string | null }>(
      sql`select distinct ${events.tool} from ${events} indexed by events_session_kind
          where ${among(events.sessionId, sessionIds)} and ${events.kind} = ${kind}`,
    )
    .flatMap(({ tool }) => tool ?? []);

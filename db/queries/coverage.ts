import { and, count, eq, inArray, not, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { hookRuns, hookTallies } from "@/db/schema/hook-runs";
import { sessions } from "@/db/schema/sessions";
import { sources } from "@/domain/events/observation";
import type { Coverage } from "@/domain/findings/coverage";
import { isLoneEnd } from "./sessions";

const has = (kinds: string[], condition: SQL = sql`1`) =>
  sql`exists (select 1 from ${events} indexed by events_session_kind
    where session_id = sessions.id and kind in ${kinds} and ${condition})`;

const total = (value: SQL) => sql<number>`total(${value})`;

const heardByHooks = sql`seen_by & ${(1 << sources.indexOf("payload")) | (1 << sources.indexOf("import"))}`;

/** How many of a work tree's sessions lack each part of a full record. */
export function gapsIn(db: Db, worktree: string) {
  const [gaps] = db
    .select({
      sessions: count(),
      metadataOnly: total(has(["UserPromptSubmit"], sql`label = ''`)),
      withoutHooks: total(
        sql`not ${has(["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"], heardByHooks)}`,
      ),
      // Only a transcript has replies, and a session that has stopped has given one.
      withoutTranscript: total(sql`${has(["Stop"])} and not ${has(["model.reply"])}`),
    })
    .from(sessions)
    .where(and(eq(sessions.worktree, worktree), not(isLoneEnd)))
    .all();
  return gaps ?? { sessions: 0, metadataOnly: 0, withoutHooks: 0, withoutTranscript: 0 };
}

const denying = ["PreToolUse", "PermissionRequest"];
const stopping = ["Stop", "SubagentStop"];

/** From tallies and narrow indexes, so that the runs which said nothing are never read. */
export function countSayings(db: Db, worktree: string): Coverage["said"] {
  const ids = db.select({ id: sessions.id }).from(sessions).where(eq(sessions.worktree, worktree));
  const refusals = (events: SQL) =>
    total(sql`iif(${hookTallies.verdict} = 'blocked' and ${events}, ${hookTallies.runs}, 0)`);
  const tallied = db
    .select({
      denial: refusals(sql`${hookTallies.event} in ${denying}`),
      // Of a blocked Stop, an old client leaves no run, so those are counted by their events.
      block: refusals(sql`${hookTallies.event} not in ${[...denying, ...stopping]}`),
      rewrite: total(sql`${hookTallies.rewrites}`),
    })
    .from(hookTallies)
    .where(inArray(hookTallies.sessionId, ids))
    .get();
  const howMany = (table: typeof events | typeof hookRuns, condition: SQL) =>
    db
      .select({ all: count() })
      .from(table)
      .where(and(inArray(table.sessionId, ids), condition))
      .get()?.all ?? 0;

  return {
    block: (tallied?.block ?? 0) + howMany(events, eq(events.kind, "stop.block")),
    denial: tallied?.denial ?? 0,
    context: howMany(
      hookRuns,
      sql`${hookRuns.contextHash} is not null and ${hookRuns.event} not in ${stopping}`,
    ),
    rewrite: tallied?.rewrite ?? 0,
  };
}

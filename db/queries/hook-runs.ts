import { and, desc, eq, getTableColumns, gt, gte, inArray, isNotNull, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { hookRuns, hookScripts, hookTallies } from "@/db/schema/hook-runs";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import type { AnswerNarrowing, TallyNarrowing } from "@/domain/findings/history";
import { faultyVerdicts, type HookScript, type HookTally, type RunMark, SLOW_MS } from "@/domain/hooks/run";
import { answerFigures, type RunRow } from "@/domain/hooks/tally";
import { inProject } from "./sessions";

interface TallyFilter extends TallyNarrowing {
  worktree?: string;
  project?: string;
  /** Only of so many sessions, the most recently active. */
  sessionLimit?: number;
}

const isSlowOrFaulty = or(
  inArray(hookTallies.verdict, [...faultyVerdicts, "cancelled"]),
  // A hook's time is spread over a tally for each way in which it ends.
  sql`${hookTallies.waitedMs} > 0 and ${SLOW_MS} <= (
    select sum(kin.waited_ms) from hook_tallies kin
    where kin.session_id = hook_tallies.session_id and kin.event = hook_tallies.event and kin.hook = hook_tallies.hook
  )`,
);

export function listHookTallies(db: Db, filter: TallyFilter): HookTally[] {
  const {
    worktree,
    project,
    sessionLimit = Number.MAX_SAFE_INTEGER,
    slowOrFaulty,
    having,
    event,
    from,
  } = filter;
  const sessionIds = db
    .select({ id: sessions.id })
    .from(sessions)
    .where(
      and(
        worktree === undefined ? undefined : eq(sessions.worktree, worktree),
        project === undefined ? undefined : inProject(project),
        from && gte(sessions.lastEventAt, from),
      ),
    )
    .orderBy(desc(sessions.lastEventAt))
    .limit(sessionLimit);
  const query = db
    .select()
    .from(hookTallies)
    .where(
      and(
        inArray(hookTallies.sessionId, sessionIds),
        slowOrFaulty ? isSlowOrFaulty : undefined,
        having && gt(hookTallies[answerFigures[having]], 0),
        event === undefined ? undefined : eq(hookTallies.event, event),
        from && gte(hookTallies.lastAt, from),
      ),
    )
    .orderBy(hookTallies.lastAt, hookTallies.sessionId, hookTallies.hook, hookTallies.verdict);
  return query.all();
}

/** The hooks that may have gone wrong since `from`, each with where it ran. */
export function listSlowOrFaulty(db: Db, from: Date) {
  const { event, hook, via, tool } = getTableColumns(hookTallies);
  const place = { worktree: sql<string>`${sessions.worktree}`, project: sql<string>`${sessions.project}` };
  return db
    .selectDistinct({ ...place, event, hook, via, tool })
    .from(hookTallies)
    .crossJoin(sessions)
    .where(
      and(
        eq(sessions.id, hookTallies.sessionId),
        gte(hookTallies.lastAt, from),
        isSlowOrFaulty,
        isNotNull(sessions.worktree),
        isNotNull(sessions.project),
      ),
    )
    .all();
}

const latestOfKey = oncePerDb((db) => {
  const names = ["sessionId", "event", "hook", "via", "tool", "verdict"] as const;
  const query = db
    .select({ id: hookRuns.id, at: hookRuns.at, sessionId: hookRuns.sessionId, verdict: hookRuns.verdict })
    .from(hookRuns)
    .where(and(...names.map((name) => eq(hookRuns[name], sql.placeholder(name)))))
    .orderBy(desc(hookRuns.at), desc(hookRuns.id))
    .limit(sql.placeholder("limit"));
  return query.prepare();
});

/** The latest runs that these tallies count, oldest first. */
export function latestRuns(db: Db, tallies: readonly HookTally[], limit: number): RunMark[] {
  let latest: RunMark[] = [];
  for (const tally of tallies.toSorted((a, b) => +b.lastAt - +a.lastAt)) {
    const oldest = latest[limit - 1];
    if (oldest && tally.lastAt < oldest.at) break;
    const runs = [...latest, ...latestOfKey(db).all({ ...tally, limit })];
    latest = runs.sort((a, b) => +b.at - +a.at || b.id - a.id).slice(0, limit);
  }
  return latest.reverse();
}

/** A session's runs that gave context or rewrote an input, oldest first. */
export const listHookAnswers = (db: Db, { sessionId, having, from }: AnswerNarrowing): RunRow[] =>
  db
    .select()
    .from(hookRuns)
    .where(
      and(
        eq(hookRuns.sessionId, sessionId),
        isNotNull(having === "rewrite" ? hookRuns.rewriteHash : hookRuns.contextHash),
        having === "cut" ? eq(hookRuns.contextCut, true) : undefined,
        from && gte(hookRuns.at, from),
      ),
    )
    .orderBy(hookRuns.at, hookRuns.id)
    .all();

export const listHookScripts = (db: Db, worktree: string): HookScript[] =>
  db.select().from(hookScripts).where(eq(hookScripts.worktree, worktree)).all();

import { and, desc, eq, gt, gte, inArray, isNotNull, like, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { hookRuns, hookScripts, hookTallies } from "@/db/schema/hook-runs";
import { sessions } from "@/db/schema/sessions";
import { oncePerDb } from "@/db/statement";
import type { AnswerNarrowing, TallyNarrowing } from "@/domain/findings/history";
import { type HookScript, type HookTally, type RunMark, SLOW_MS } from "@/domain/hooks/run";
import { answerFigures, type RunRow } from "@/domain/hooks/tally";
import { inProject, isLocal } from "./sessions";

interface TallyFilter extends TallyNarrowing {
  worktree?: string;
  project?: string;
  /** Only of so many sessions, the most recently active. */
  sessionLimit?: number;
}

const isCostly = sql`${hookTallies.waitedMs} > 0 and ${SLOW_MS} <= (
  select sum(kin.waited_ms) from hook_tallies kin where kin.session_id = hook_tallies.session_id
)`;

export function listHookTallies(db: Db, filter: TallyFilter): HookTally[] {
  const {
    worktree,
    project,
    sessionLimit = Number.MAX_SAFE_INTEGER,
    verdicts,
    costly,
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
        filter.sessionIds && inArray(sessions.id, filter.sessionIds),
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
        verdicts && inArray(hookTallies.verdict, verdicts),
        costly ? isCostly : undefined,
        having && gt(hookTallies[answerFigures[having]], 0),
        event === undefined ? undefined : eq(hookTallies.event, event),
        from && gte(hookTallies.lastAt, from),
      ),
    )
    .orderBy(hookTallies.lastAt, hookTallies.sessionId, hookTallies.hook, hookTallies.verdict);
  return query.all();
}

/** Those in which a hook has run since `from`, or has a finding that is still open. */
export function worktreesWithHooks(db: Db, from: Date): string[] {
  const query = db
    .selectDistinct({ worktree: sessions.worktree })
    .from(hookTallies)
    .crossJoin(sessions)
    .where(and(eq(sessions.id, hookTallies.sessionId), gte(hookTallies.lastAt, from), isLocal))
    .union(
      db
        .select({ worktree: sql<string | null>`${findings.worktree}` })
        .from(findings)
        .where(and(eq(findings.detected, "open"), like(findings.kind, "hook-%"))),
    );
  return query.all().flatMap(({ worktree }) => worktree ?? []);
}

const latestOfKey = oncePerDb((db) => {
  const names = ["sessionId", "event", "hook", "via", "tool", "verdict"] as const;
  const query = db
    .select({
      id: hookRuns.id,
      at: hookRuns.at,
      sessionId: hookRuns.sessionId,
      verdict: hookRuns.verdict,
      durationMs: hookRuns.durationMs,
    })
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

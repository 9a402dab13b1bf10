import { and, count, desc, eq, inArray, isNotNull, max, not, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { sessions } from "@/db/schema/sessions";
import { unique } from "@/domain/collections";
import type { Alarm, Finding } from "@/domain/findings/finding";
import type { Session } from "@/domain/sessions/session";
import { toFinding } from "./findings";
import { isLoneEnd } from "./sessions";

const isOpen = eq(findings.status, "open");

/** A hijack comes before any other error: it spends tokens and changes files while it waits. */
const urgency = sql`case
  when not ${isOpen} then 0
  when ${findings.kind} = 'loop-hijack' then 4
  else case ${findings.body} ->> 'severity' when 'error' then 3 when 'warning' then 2 else 1 end
end`;

/** An open finding keeps its place however often it recurs, or two live ones would take turns at the top. */
const recency = sql`case when ${isOpen} then ${findings.firstAt} else ${findings.lastAt} end`;

type Scope = { worktree?: string; status?: Finding["status"] };

const inScope = ({ worktree, status }: Scope) =>
  and(
    worktree === undefined ? undefined : eq(findings.worktree, worktree),
    status && eq(findings.status, status),
  );

/** Open findings, the worst first, and then the others; among equals, the newest first. */
export function worstFindings(db: Db, scope: Scope, limit: number, offset = 0): Finding[] {
  const query = db
    .select()
    .from(findings)
    .where(inScope(scope))
    .orderBy(desc(urgency), desc(recency), desc(findings.id))
    .limit(limit)
    .offset(offset);
  return query.all().map(toFinding);
}

export const countFindings = (db: Db, scope: Scope): number =>
  db.select({ all: count() }).from(findings).where(inScope(scope)).get()?.all ?? 0;

export const findingById = (db: Db, id: string): Finding | undefined =>
  db.select().from(findings).where(eq(findings.id, id)).all().map(toFinding)[0];

/** The findings that any of these sessions has a part in, the worst first. */
export function findingsAbout(db: Db, involved: readonly Session[]): Finding[] {
  const worktrees = unique(involved.flatMap(({ worktree }) => worktree ?? []));
  const ids = involved.map(({ id }) => id);
  const query = db
    .select()
    .from(findings)
    .where(
      and(
        inArray(findings.worktree, worktrees),
        sql`exists (select 1 from json_each(${findings.body}, '$.sessionIds') where value in ${ids})`,
      ),
    )
    .orderBy(desc(urgency), desc(recency), desc(findings.id))
    .limit(500);
  return query.all().map(toFinding);
}

export const openAlarms = (db: Db, kinds: readonly string[]): Alarm[] =>
  db
    .select()
    .from(findings)
    .where(and(isOpen, inArray(findings.kind, kinds)))
    .orderBy(desc(findings.lastAt))
    .limit(50)
    .all()
    .map(({ id, kind, body: { title, summary } }) => ({ id, kind, title, summary }));

/** Every work tree with its number of open findings: those that have any first, then the most recently active. */
export function listProjects(db: Db): { path: string; open: number }[] {
  const withFindings = db
    .select({ path: findings.worktree, open: count() })
    .from(findings)
    .where(isOpen)
    .groupBy(findings.worktree)
    .orderBy(desc(max(urgency)), desc(max(recency)), findings.worktree)
    .all();
  const active = db
    .select({ path: sql<string>`${sessions.worktree}`, open: sql<number>`0` })
    .from(sessions)
    .where(and(isNotNull(sessions.worktree), not(isLoneEnd)))
    .groupBy(sessions.worktree)
    .orderBy(desc(max(sessions.lastEventAt)))
    .all();
  const listed = new Set(withFindings.map(({ path }) => path));
  return [...withFindings, ...active.filter(({ path }) => !listed.has(path))];
}

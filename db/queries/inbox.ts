import { and, count, desc, eq, inArray, isNotNull, max, not, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { sessions } from "@/db/schema/sessions";
import { unique } from "@/domain/collections";
import { type Alarm, findingStatuses, type NamedFinding } from "@/domain/findings/finding";
import { type Facet, type FacetCounts, type FacetFilter, facets } from "@/domain/findings/inbox";
import type { Session } from "@/domain/sessions/session";
import { shortId } from "@/domain/text/format";
import { involves, toFinding } from "./findings";
import { among, startsWith } from "./match";
import { named, nameFindings } from "./names";
import { isLoneEnd } from "./sessions";

/* Findings for people to read: their sentences call sessions by title. */

const isOpen = eq(findings.status, "open");

/** A hijack comes before any other error: it spends tokens and changes files while it waits. */
const urgency = sql`case
  when not ${isOpen} then 0
  when ${findings.kind} = 'loop-hijack' then 4
  else case ${findings.body} ->> 'severity' when 'error' then 3 when 'warning' then 2 else 1 end
end`;

/** A finding whose cause is there keeps its place however often it recurs, or two would take turns at the top. */
const recency = sql`iif(${findings.detected} = 'open', ${findings.firstAt}, ${findings.lastAt})`;

interface Scope extends FacetFilter {
  /** Only what passes between sessions: findings of these kinds, and any that has a link. */
  interference?: readonly string[];
}

const facetColumns = { status: findings.status, kind: findings.kind, project: findings.worktree };

const inScope = (scope: Scope) =>
  and(
    ...facets.map((facet) => (scope[facet]?.length ? among(facetColumns[facet], scope[facet]) : undefined)),
    scope.interference &&
      or(among(findings.kind, scope.interference), sql`${findings.body} -> 'link' is not null`),
  );

const forReading = (db: Db, rows: (typeof findings.$inferSelect)[]) => nameFindings(db, rows.map(toFinding));

/** Open findings, the worst first, and then the others; among equals, the newest first. */
export function worstFindings(db: Db, scope: Scope, limit: number, offset = 0): NamedFinding[] {
  const query = db
    .select()
    .from(findings)
    .where(inScope(scope))
    .orderBy(desc(urgency), desc(recency), desc(findings.id))
    .limit(limit)
    .offset(offset);
  return forReading(db, query.all());
}

export const countFindings = (db: Db, scope: Scope): number =>
  db.select({ all: count() }).from(findings).where(inScope(scope)).get()?.all ?? 0;

/** Values that the other filters rule out are there too, so that a menu keeps its rows as they are ticked. */
export function countByFacet(db: Db, filter: FacetFilter): FacetCounts {
  const countBy = (facet: Facet) => {
    const passes = inScope({ ...filter, [facet]: [] }) ?? sql`1`;
    return db
      .select({
        value: sql<string>`${facetColumns[facet]}`,
        count: sql<number>`count(*) filter (where ${passes})`,
      })
      .from(findings)
      .groupBy(facetColumns[facet])
      .orderBy(facetColumns[facet])
      .all();
  };
  const statuses = countBy("status");
  return {
    status: findingStatuses.map(
      (value) => statuses.find((row) => row.value === value) ?? { value, count: 0 },
    ),
    kind: countBy("kind"),
    project: countBy("project"),
  };
}

/** By its whole id, or the short one that the command line prints. */
export function findingById(db: Db, id: string): NamedFinding | undefined {
  const rows = db
    .select()
    .from(findings)
    .where(startsWith(findings.id, id))
    .orderBy(findings.id)
    .limit(2)
    .all();
  const matches = rows.filter((row) => row.id === id || (rows.length === 1 && shortId(row.id) === id));
  return forReading(db, matches)[0];
}

/** The first finding that took the place of one that has gone. */
export function successorOf(db: Db, id: string): NamedFinding | undefined {
  const query = db
    .select()
    .from(findings)
    .where(
      sql`exists (select 1 from json_each(${findings.body}, '$.replaces') where ${id} in (value, substr(value, 1, 8)))`,
    )
    .orderBy(findings.firstAt)
    .limit(1);
  return forReading(db, query.all())[0];
}

/** The findings that any of these sessions has a part in, the worst first. */
export function findingsAbout(db: Db, involved: readonly Session[]): NamedFinding[] {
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
  return forReading(db, query.all());
}

/** Those of one session, in whichever work tree they are filed, the worst first. */
export function findingsOfSession(db: Db, id: string): NamedFinding[] {
  const query = db
    .select()
    .from(findings)
    .where(involves(id))
    .orderBy(desc(urgency), desc(recency), desc(findings.id));
  return forReading(db, query.all());
}

export const openAlarms = (db: Db, kinds: readonly string[]): Alarm[] =>
  db
    .select()
    .from(findings)
    .where(and(isOpen, inArray(findings.kind, kinds)))
    .orderBy(desc(findings.lastAt))
    .limit(50)
    .all()
    .map(({ id, kind, body: { title, summary } }) => ({ id, kind, title, summary: named(db, summary) }));

/** Every work tree with its number of open findings in scope: those that have any first, then the most recently active. */
export function listProjects(db: Db, scope: Scope = {}): { path: string; open: number }[] {
  const withFindings = db
    .select({ path: findings.worktree, open: count() })
    .from(findings)
    .where(and(isOpen, inScope(scope)))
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

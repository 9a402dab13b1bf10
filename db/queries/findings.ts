import { and, desc, eq, gte, inArray, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import { sessions } from "@/db/schema/sessions";
import { settingsVersions } from "@/db/schema/settings";
import type { Finding } from "@/domain/findings/finding";
import { onlyMatch, startsWith, within } from "./match";
import { beyond, type Page, type PageRequest, rowsFor, toPage } from "./page";

export interface FindingFilter extends PageRequest {
  project?: string;
  worktree?: string;
  sessionId?: string;
  status?: Finding["status"];
}

export const involves = (sessionId: string) =>
  sql`${sessionId} in (select value from json_each(${findings.body}, '$.sessionIds'))`;

/** The most recent first. */
export function listFindings(db: Db, filter: FindingFilter = {}): Page<Finding> {
  const { project, worktree, sessionId, status, cursor } = filter;
  const worktreesOf = (folder: string) =>
    db
      .select({ worktree: sessions.worktree })
      .from(sessions)
      .where(eq(sessions.project, folder))
      .union(
        db
          .select({ worktree: settingsVersions.worktree })
          .from(settingsVersions)
          .where(eq(settingsVersions.folder, folder)),
      );
  const query = db
    .select()
    .from(findings)
    .where(
      and(
        project === undefined
          ? undefined
          : or(within(findings.worktree, project), inArray(findings.worktree, worktreesOf(project))),
        worktree === undefined ? undefined : eq(findings.worktree, worktree),
        sessionId === undefined ? undefined : involves(sessionId),
        status && eq(findings.status, status),
        beyond(cursor, findings.lastAt, findings.id, "desc"),
      ),
    )
    .orderBy(desc(findings.lastAt), desc(findings.id))
    .limit(rowsFor(filter));
  return toPage(query.all().map(toFinding), filter, (finding) => finding.lastAt);
}

export const toFinding = ({ id, status, worktree, firstAt, lastAt, body }: typeof findings.$inferSelect) =>
  ({ id, status, project: worktree, ...body, firstAt, lastAt }) as Finding;

/** The finding with this whole or shortened id. */
export function findFinding(db: Db, id: string): Finding {
  const candidates = db.select().from(findings).where(startsWith(findings.id, id)).limit(2).all();
  return toFinding(onlyMatch(candidates, id, { noun: "finding", list: "findings" }));
}

export const worktreeOfFinding = (db: Db, id: string): string | undefined =>
  db.select({ worktree: findings.worktree }).from(findings).where(eq(findings.id, id)).get()?.worktree;

export const worktreesWithFindings = (db: Db): string[] =>
  db
    .selectDistinct({ worktree: findings.worktree })
    .from(findings)
    .all()
    .map(({ worktree }) => worktree);

/** The earliest time, from `from` on, at which a finding of this kind last happened here. */
export const earliestFrom = (db: Db, worktree: string, kind: string, from: Date): Date | undefined =>
  db
    .select({ at: findings.lastAt })
    .from(findings)
    .where(and(eq(findings.worktree, worktree), eq(findings.kind, kind), gte(findings.lastAt, from)))
    .orderBy(findings.lastAt)
    .limit(1)
    .get()?.at;

/** Those of one kind that last happened here at `from` or later. */
export const findingsFrom = (db: Db, worktree: string, kind: string, from?: Date): Finding[] =>
  db
    .select()
    .from(findings)
    .where(and(eq(findings.worktree, worktree), eq(findings.kind, kind), from && gte(findings.lastAt, from)))
    .all()
    .map(toFinding);

/** In every work tree, silenced or not. */
export const openFindingsOf = (db: Db, kinds: string[]): Finding[] =>
  db
    .select()
    .from(findings)
    .where(and(sql`detected = 'open'`, inArray(findings.kind, kinds)))
    .all()
    .map(toFinding);

/** For each kind that has open findings here, silenced or not: the earliest time at which one last happened. */
export function openSince(db: Db, worktree: string): Map<string, Date> {
  const rows = db
    .select({ kind: findings.kind, at: sql`min(${findings.lastAt})`.mapWith(findings.lastAt) })
    .from(findings)
    .where(and(eq(findings.worktree, worktree), eq(findings.detected, "open")))
    .groupBy(findings.kind)
    .all();
  return new Map(rows.map(({ kind, at }) => [kind, at]));
}

import { and, eq, gte, inArray, ne } from "drizzle-orm";
import type { Db } from "@/db/open";
import { findings } from "@/db/schema/findings";
import type { Finding } from "@/domain/findings/finding";
import type { Session } from "@/domain/sessions/session";
import { involves, toFinding } from "./findings";

/** The findings of these kinds that a session is part of and nobody has silenced. It reads none from before its start. */
export const unsilencedFindingsOf = (db: Db, session: Session, kinds: readonly string[]): Finding[] =>
  db
    .select()
    .from(findings)
    .where(
      and(
        eq(findings.worktree, session.worktree ?? ""),
        inArray(findings.kind, kinds),
        gte(findings.lastAt, session.startedAt),
        ne(findings.status, "dismissed"),
        involves(session.id),
      ),
    )
    .all()
    .map(toFinding);

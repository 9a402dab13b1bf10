import type { Db } from "@/db/open";
import { countSayings, gapsIn } from "@/db/queries/coverage";
import { listSessions } from "@/db/queries/sessions";
import type { Coverage } from "@/domain/findings/coverage";
import { companyOf } from "@/lib/findings/analysis/files/edits";

export const reportCoverage = (db: Db, worktree: string): Coverage => ({
  ...gapsIn(db, worktree),
  overlapping: companyOf(listSessions(db, { worktree, withoutLoneEnds: true }).items).size,
  said: countSayings(db, worktree),
});

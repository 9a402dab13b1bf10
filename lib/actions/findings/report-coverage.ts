import type { Db } from "@/db/open";
import { countSayings, gapsIn } from "@/db/queries/coverage";
import { historyOf } from "@/db/queries/history";
import type { Coverage } from "@/domain/findings/coverage";
import { companyOf } from "@/lib/findings/analysis/files/edits";

export const reportCoverage = (db: Db, worktree: string): Coverage => ({
  ...gapsIn(db, worktree),
  overlapping: companyOf(historyOf(db, worktree, new Date())).size,
  said: countSayings(db, worktree),
});

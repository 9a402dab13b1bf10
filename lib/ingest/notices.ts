import type { Db } from "@/db/open";
import { historyOf } from "@/db/queries/history";
import { unsilencedFindingsOf } from "@/db/queries/session-findings";
import { sessionsActiveSince } from "@/db/queries/sessions";
import type { Finding } from "@/domain/findings/finding";
import type { Session } from "@/domain/sessions/session";
import { isSafeId } from "@/lib/claude/paths";
import { rules } from "@/lib/findings/catalog";
import { setDue, wasTold } from "@/lib/home/notices";
import type { HomePaths } from "@/lib/home/paths";
import { attempt } from "@/lib/platform/files";

const tellers = new Map(rules.filter(({ notice }) => notice).map((rule) => [rule.kind, rule]));

/** The findings that a session has yet to be told of, each with its rule's words for what happened. */
export function untoldFindings(db: Db, home: HomePaths, session: Session) {
  const untold = unsilencedFindingsOf(db, session, [...tellers.keys()]).filter(
    ({ id }) => !wasTold(home, session.id, id),
  );
  if (untold.length === 0) return [];
  const history = historyOf(db, session.worktree ?? "", new Date());
  return untold.flatMap((finding): { finding: Finding; news: string }[] => {
    const news = attempt(() => tellers.get(finding.kind)?.notice?.(finding, session, history));
    return news ? [{ finding, news }] : [];
  });
}

/** An older session is marked when it next does something, and so an import of history marks none. */
const LATELY_MS = 24 * 3_600_000;

/** Has the recorder fetch a notice at the next hook of each session that has had news, and has one coming. */
export function markDue(db: Db, home: HomePaths, worktree: string, since: Date | null): void {
  const from = new Date(Math.max(Number(since), Date.now() - LATELY_MS));
  for (const session of sessionsActiveSince(db, worktree, from)) {
    const { id, lastEventAt } = session;
    if (lastEventAt < from || !isSafeId(id)) continue;
    if (untoldFindings(db, home, session).length > 0) setDue(home, id);
  }
}

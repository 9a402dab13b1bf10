import { sessionsById } from "@/app/_lib/sessions";
import { Lanes } from "@/components/interference/lanes";
import { composeScene } from "@/components/interference/scene";
import { marksOf, timeOfEvent } from "@/db/queries/activity";
import { getSession, listSessions } from "@/db/queries/sessions";
import type { Finding } from "@/domain/findings/finding";
import { consoleHost } from "@/lib/runtime/console-host";

interface DrawingProps {
  worktree: string;
  findings: Finding[];
  chosen: Finding | undefined;
  hrefOf(finding: Finding): string;
}

export function Drawing({ worktree, findings, chosen, hrefOf }: DrawingProps) {
  const { db } = consoleHost();
  const scene = composeScene({
    chosen,
    others: findings.filter(({ id }) => id !== chosen?.id),
    sessions: (during) =>
      listSessions(db, { worktree, during, withoutLoneEnds: true, limit: during ? 200 : 6 }).items,
    timeOf: (eventId) => timeOfEvent(db, eventId),
    // What hookscope logs of a session later, such as a reap, is no activity of that session's.
    marksOf: (id, from, to) => marksOf(db, id, from, Math.min(to, +(getSession(db, id)?.lastEventAt ?? to))),
  });
  const ids = scene.rows.flatMap((row) => ("sessionId" in row ? row.sessionId : []));
  return (
    ids.length > 0 && <Lanes scene={scene} chosen={chosen} sessions={sessionsById(db, ids)} hrefOf={hrefOf} />
  );
}

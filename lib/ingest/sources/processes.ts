import type { Db } from "@/db/open";
import { holdsAnySession, processesToWatch, sessionsToWatch } from "@/db/queries/watch";
import { setStatus } from "@/db/writes/sessions";
import { markStale } from "@/db/writes/stale";
import { groupBy } from "@/domain/collections";
import type { ClaudePaths } from "@/lib/claude/paths";
import { type Survey, statusOf, surveyClients } from "@/lib/claude/sessions/liveness";
import type { ConfigDirs } from "@/lib/ingest/config-dirs";
import type { Log } from "@/lib/ingest/log";
import { noteHolders, rivalsOf } from "./holders";
import { scanLaunches } from "./launches";

/** The client writes its last rows just after SessionEnd. Anything later means that it was resumed. */
const LAST_WORDS_MS = 5000;

export const surveyWith = (db: Db, claude: ClaudePaths | readonly ClaudePaths[]): Survey =>
  surveyClients(claude, (client) => holdsAnySession(db, client));

/** Brings the status of sessions up to date: of these and the live ones, or of all. */
export async function scanProcesses(log: Log, db: Db, dirs: ConfigDirs, only?: readonly string[]) {
  await log.write((batch) => {
    dirs.remember(sessionsToWatch(db, only));
    const survey = surveyWith(db, dirs.all());
    scanLaunches(batch, survey);
    const ids = only && [...only, ...survey.registered.map(({ sessionId }) => sessionId)];
    const recorded = processesToWatch(db, ids);
    const held = groupBy(recorded, ({ sessionId }) => sessionId);

    for (const { id, status, lastEventAt, openedAt, closedAt, worktree } of sessionsToWatch(db, ids)) {
      const processes = (held.get(id) ?? []).map((process) => ({
        ...process,
        released: process.releasedAt !== null,
      }));
      noteHolders(batch, db, { id, status }, rivalsOf(id, held.get(id) ?? [], recorded, survey));
      const closed =
        closedAt !== null &&
        closedAt >= (openedAt ?? closedAt) &&
        lastEventAt.getTime() - closedAt.getTime() < LAST_WORDS_MS;
      const current = statusOf({ id, lastEventAt, closed, processes }, survey);
      if (current === status) continue;
      setStatus(db, id, current);
      markStale(db, worktree ? [worktree] : [], { since: lastEventAt });
    }
  });
}

import { wasSeenStarting } from "@/db/queries/holders";
import { getSession, listSessions } from "@/db/queries/sessions";
import type { Context } from "@/lib/actions/context";
import { environmentOf, readProcess } from "@/lib/claude/processes";
import { listOf } from "@/lib/claude/tasks/lists";
import { surveyWith } from "@/lib/ingest/sources/processes";

export const runningSessions = ({ db }: Context) => listSessions(db, { statuses: ["live", "unknown"] }).items;

/** One look at who is running, against which many leftovers are judged. */
export function lookAround(context: Context) {
  const { db, claude } = context;
  const survey = surveyWith(db, claude);
  const clients = survey.registered.flatMap((client) => {
    const startedAt = readProcess(client.pid)?.startedAt;
    if (!startedAt) return [];
    return {
      startedAt,
      session: getSession(db, client.sessionId),
      seenStarting: wasSeenStarting(db, client),
      sharedList: listOf(environmentOf(client.pid) ?? {}),
    };
  });
  return { ...context, survey, clients, running: runningSessions(context), at: performance.now() };
}

export type Sight = ReturnType<typeof lookAround>;

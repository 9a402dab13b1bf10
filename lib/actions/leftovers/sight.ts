import { wasSeenStarting } from "@/db/queries/holders";
import { getSession, listSessions } from "@/db/queries/sessions";
import type { Context } from "@/lib/actions/context";
import { inventoryHooks } from "@/lib/claude/hook-inventory";
import { pathsInUse } from "@/lib/claude/open-files";
import { environmentOf, readProcess } from "@/lib/claude/processes";
import { listOf } from "@/lib/claude/tasks/lists";
import type { HookDefinition } from "@/lib/events/hook";
import { configDirsOf } from "@/lib/ingest/config-dirs";
import { surveyWith } from "@/lib/ingest/sources/processes";
import { messageOf, Refusal } from "@/lib/text/refusal";
import { lineageOf } from "./descendants";

export const runningSessions = ({ db }: Context) => listSessions(db, { statuses: ["live", "unknown"] }).items;

/** One look at who is running, against which many leftovers are judged. */
export async function lookAround(context: Context) {
  const { db } = context;
  const at = Date.now();
  const inUse = await pathsInUse().catch((error: unknown) => {
    throw new Refusal(`Cannot tell which files are open, so nothing is reaped: ${messageOf(error)}`);
  });
  const tookMs = Date.now() - at;
  const survey = surveyWith(db, configDirsOf(context).all());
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
  const running = runningSessions(context);
  const lineages = running.map((session) => lineageOf(db, session));
  const inventories = new Map<string | undefined, HookDefinition[]>();
  function hooksOf(project?: string): HookDefinition[] {
    const hooks = inventories.get(project) ?? inventoryHooks(context.claude, project).hooks;
    inventories.set(project, hooks);
    return hooks;
  }
  return { ...context, hooksOf, survey, clients, running, lineages, inUse, at, tookMs };
}

export type Sight = Awaited<ReturnType<typeof lookAround>>;

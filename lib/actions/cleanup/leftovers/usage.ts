import { wasSeenStarting } from "@/db/queries/holders";
import { getSession, listSessions } from "@/db/queries/sessions";
import { messageOf, Refusal } from "@/domain/errors";
import type { HookDefinition } from "@/domain/hooks/hook";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { listOf } from "@/lib/claude/tasks/lists";
import { configDirsOf } from "@/lib/ingest/config-dirs";
import { surveyWith } from "@/lib/ingest/sources/processes";
import { pathsInUse } from "@/lib/platform/open-files";
import { environmentOf, readProcess } from "@/lib/platform/processes";
import type { Context } from "@/lib/runtime/context";
import { lineageOf } from "./lineage";

export const runningSessions = ({ db }: Context) => listSessions(db, { statuses: ["live", "unknown"] }).items;

/** One look at who is running, against which many leftovers are judged. */
export async function surveyUsage(context: Context) {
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

export type Usage = Awaited<ReturnType<typeof surveyUsage>>;

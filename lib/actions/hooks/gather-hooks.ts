import { historyOf } from "@/db/queries/history";
import { listProjects } from "@/db/queries/inbox";
import { listSessions } from "@/db/queries/sessions";
import { groupBy, unique } from "@/domain/collections";
import { goalHooks } from "@/domain/hooks/goal";
import type { HookDefinition, HookFile } from "@/domain/hooks/hook";
import { launchOf } from "@/domain/sessions/launch";
import { isImported, isOver, type Session } from "@/domain/sessions/session";
import { oneLine } from "@/domain/text/format";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { redact } from "@/lib/ingest/redact";
import type { Context } from "@/lib/runtime/context";
import { type CreditedHook, creditRuns } from "./credit-runs";
import type { HookSetting } from "./divide-tally";

export type Reading = Pick<Context, "db" | "claude" | "env">;

export interface GatherOptions {
  /** Count only so many of each project's sessions, the most recently active. */
  sessions?: number;
  /** As for `--plugin-dir`. */
  pluginDirs?: readonly string[];
  /** Adds the hooks of the folders in which those sessions began, and of their `--plugin-dir`s. */
  asLaunched?: boolean;
}

/** The projects on this machine that have had a session. */
export const localProjects = ({ db, claude }: Reading): string[] =>
  listProjects(db).flatMap(({ path }) => (isImported(path) || path === claude.config ? [] : path));

/** The hooks of a project or, for null, of all, as their files have them now. Each comes with its runs. */
export function gatherHooks(
  context: Reading,
  project: string | null,
  { sessions: limit, pluginDirs = [], asLaunched }: GatherOptions = {},
): { hooks: CreditedHook[]; files: HookFile[] } {
  const { db, claude, env } = context;
  // Sorted, since the list changes its order as sessions go on.
  const projects = project === null ? localProjects(context).sort() : [project];
  const counted = new Set<string>();
  const files = new Map<string, HookFile>();
  const activeGoals = new Set<unknown>();

  function settingOf(folder: string, plugins: readonly string[], sessions: readonly Session[]): HookSetting {
    const clientVersion = sessions[0]?.clientVersion ?? undefined;
    const inventory = inventoryHooks(claude, folder, { pluginDirs: plugins, clientVersion });
    for (const file of inventory.files) files.set(file.file, file);
    for (const { status, goals } of sessions) if (!isOver(status)) activeGoals.add(goals?.at(-1)?.condition);
    // Runs were redacted as they were logged, and must be known by the same text.
    const definitions = [...redact(inventory.hooks), ...goalsOf(sessions)];
    return {
      project: folder,
      home: env.HOME,
      clientVersion,
      definitions,
      sessionIds: sessions.map(({ id }) => id),
    };
  }

  const settings = projects.flatMap((project) => {
    // One project's folder can hold another's.
    const sessions = listSessions(db, { project, limit }).items.filter(({ id }) => !counted.has(id));
    for (const { id } of sessions) counted.add(id);
    if (!asLaunched) return settingOf(project, pluginDirs, sessions);

    const startOf = (session: Session) => ({
      folder: session.project ?? project,
      plugins: unique([...pluginDirs, ...(launchOf(session)?.pluginDirs ?? [])]),
    });
    const alike = groupBy(sessions, (session) => JSON.stringify(startOf(session)));
    const launched = Array.from(alike.values(), (some) => ({ ...startOf(some[0]), some }));
    const plain = launched.some(({ folder }) => folder === project)
      ? []
      : [{ folder: project, plugins: pluginDirs, some: [] }];
    return [...plain, ...launched].map(({ folder, plugins, some }) => settingOf(folder, plugins, some));
  });
  // A goal that is over is credited with its runs first, or they would pass for some script's.
  const hooks = creditRuns(db, settings).filter(
    ({ definition }) => definition?.file !== "/goal" || activeGoals.has(definition.prompt),
  );
  return { hooks, files: [...files.values()] };
}

/** No file has these: the client makes a Stop hook of each `/goal`. */
function goalsOf(sessions: readonly Session[]): HookDefinition[] {
  const hooks = sessions.flatMap(({ goals }) => (goals ?? []).flatMap((goal) => goalHooks([goal])));
  return Array.from(
    groupBy(hooks, ({ prompt = "" }) => prompt),
    ([condition, [hook]]) => ({ ...hook, name: `${hook.name} ${oneLine(condition, 40)}` }),
  );
}

/** The hooks that one session had when it was last active, each with its runs there. */
export function gatherSessionHooks({ db, env }: Reading, session: Session): CreditedHook[] {
  const { id, worktree, project, clientVersion, lastEventAt } = session;
  const history = worktree ? historyOf(db, worktree, lastEventAt) : undefined;
  const defined = history?.hooksOf({ ...session, goals: null }, lastEventAt) ?? [];
  const setting = {
    project: project ?? undefined,
    home: env.HOME,
    clientVersion: clientVersion ?? undefined,
  };
  return creditRuns(db, [{ ...setting, definitions: [...defined, ...goalsOf([session])], sessionIds: [id] }]);
}

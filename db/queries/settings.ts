import { and, asc, desc, eq, inArray, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { settingsVersions } from "@/db/schema/settings";
import { exportedSetupSchema } from "@/domain/events/incident";
import type { SettingsChange, SettingsVersion } from "@/domain/hooks/settings";
import { isImported, type Session } from "@/domain/sessions/session";
import { startsWith, within } from "./match";

const { eventId, worktree, folder } = settingsVersions;

/** In the order in which the scans saw them. */
const versionsWhere = (db: Db, condition: SQL | undefined): SettingsVersion[] =>
  db
    .select({ id: eventId, at: observations.at, data: observations.data })
    .from(settingsVersions)
    .innerJoin(observations, eq(observations.seq, eventId))
    .where(condition)
    .orderBy(asc(eventId))
    .all()
    .map(({ id, at, data }) => ({ ...(data as SettingsChange), event: { id, at, sessionId: null } }));

/** The config dirs that say something about hooks. */
export const configsWithSettings = (db: Db): string[] =>
  db
    .selectDistinct({ worktree })
    .from(settingsVersions)
    .where(isNull(folder))
    .all()
    .map((row) => row.worktree);

/** Of a work tree's own files, and of those that the config dirs of its sessions lay down for every project. */
export function listSettingsVersions(db: Db, tree: string): SettingsVersion[] {
  const configs = configsWithSettings(db);
  const isUsed = (config: string) =>
    db
      .select({ id: sessions.id })
      .from(sessions)
      .where(and(eq(sessions.worktree, tree), within(sessions.transcript, config)))
      .get();
  const used = configs.length > 1 ? configs.filter((config) => config === tree || isUsed(config)) : [];
  const common = and(isNull(folder), used.length > 0 ? inArray(worktree, used) : undefined);
  return versionsWhere(db, or(eq(worktree, tree), common));
}

/** How the position of a `note.imported-setup` begins, so that the log's index finds it. */
export const SETUP_POSITION = "setup:";

/** What `hooksAt` needs. A session from another machine has only what its export brought along. */
export function hookSetupOf(db: Db, session: Session): { session: Session; versions: SettingsVersion[] } {
  if (!isImported(session.worktree))
    return { session, versions: listSettingsVersions(db, session.worktree ?? "") };
  const { sessionId, source, position, seq, data } = observations;
  const latest = db
    .select({ data })
    .from(observations)
    .where(and(eq(sessionId, session.id), eq(source, "import"), startsWith(position, SETUP_POSITION)))
    .orderBy(desc(sql`+${seq}`))
    .get();
  const { versions = [], ...rest } = exportedSetupSchema.safeParse(latest?.data).data ?? {};
  return { session: { ...session, ...rest }, versions };
}

/** Of one project's own files or, for null, of those that `config` lays down for every project. */
export const settingsVersionsIn = (db: Db, project: string | null, config: string) =>
  versionsWhere(db, project === null ? and(isNull(folder), eq(worktree, config)) : eq(folder, project));

/** The projects that have, or once had, a file about hooks. */
export const foldersWithSettings = (db: Db) =>
  db
    .selectDistinct({ folder: sql<string>`${folder}`, worktree })
    .from(settingsVersions)
    .where(isNotNull(folder))
    .all();

/** Every settings file that our hooks were ever put into. */
export const installedFiles = (db: Db): string[] =>
  db
    .selectDistinct({ path: sql<string>`${observations.data} ->> 'path'` })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .where(and(eq(events.kind, "action"), sql`${observations.data} ->> 'action' = 'install'`))
    .all()
    .flatMap(({ path }) => path ?? []);

/** Whether our hooks were last put into this file, or taken out of it. */
export function lastInstallAction(db: Db, file: string): string | undefined {
  const action = sql<string>`${observations.data} ->> 'action'`;
  return db
    .select({ action })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .where(
      and(
        eq(events.kind, "action"),
        sql`${action} in ('install', 'uninstall') and ${observations.data} ->> 'path' = ${file}`,
      ),
    )
    .orderBy(desc(events.at), desc(events.id))
    .get()?.action;
}

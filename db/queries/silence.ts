import { and, eq, gt, max, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { events } from "@/db/schema/events";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { settingsVersions } from "@/db/schema/settings";
import { isLocal } from "./sessions";

/** Since when this log knows our hooks to be in each file: from their last install, or else from its first look. */
export function installTimes(db: Db): Map<string, number> {
  const { data } = observations;
  const seen = db
    .select({ file: sql<string>`${data} ->> 'file'`, at: sql<number>`min(${data} ->> 'seenAt')` })
    .from(settingsVersions)
    .innerJoin(observations, eq(observations.seq, settingsVersions.eventId))
    .where(sql`${data} -> 'installed' is not null`)
    .groupBy(sql`1`)
    .all();
  const installed = db
    .select({ file: sql<string>`${data} ->> 'path'`, at: max(events.at) })
    .from(events)
    .innerJoin(observations, eq(observations.seq, events.observation))
    .where(and(eq(events.kind, "action"), sql`${data} ->> 'action' = 'install'`))
    .groupBy(sql`1`)
    .all();
  return new Map([...seen, ...installed].map(({ file, at }) => [file, Number(at)]));
}

/** Whether our hooks have heard a session start since then: in one project, or in any. */
export const hasHeardStart = (db: Db, since: Date, project?: string): boolean =>
  db
    .select({ id: sessions.id })
    .from(sessions)
    .where(and(isLocal, gt(sessions.openedAt, since), project ? eq(sessions.project, project) : undefined))
    .get() !== undefined;

export const hasScanned = (db: Db, sessionId: string, position: string): boolean =>
  db
    .select({ seq: observations.seq })
    .from(observations)
    .where(
      and(
        eq(observations.sessionId, sessionId),
        eq(observations.source, "scan"),
        eq(observations.position, position),
      ),
    )
    .get() !== undefined;

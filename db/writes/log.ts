import { and, asc, eq, gt, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { dismissals } from "@/db/schema/dismissals";
import { events } from "@/db/schema/events";
import { findings } from "@/db/schema/findings";
import { folders } from "@/db/schema/folders";
import { hookRuns, hookScripts, hookTallies } from "@/db/schema/hook-runs";
import { loops } from "@/db/schema/loops";
import { observations } from "@/db/schema/observations";
import { processes } from "@/db/schema/processes";
import { sessions } from "@/db/schema/sessions";
import { settingsVersions } from "@/db/schema/settings";
import { taskVersions } from "@/db/schema/tasks";
import type { Summary } from "@/domain/events/event";
import type { Observation, Source } from "@/domain/events/observation";
import { clearExamined } from "./examined";
import { placeholdersOf } from "./placeholders";
import { clearSearch } from "./search";

/** Without its `summary` when it is read back from the log. */
export type StoredObservation = Observation & { seq: number; summary?: Summary };

export function logWriter(db: Db) {
  const { seq: _, ...columns } = placeholdersOf(observations);
  const data = sql`${sql.placeholder("json")}`;
  const insert = db
    .insert(observations)
    .values({ ...columns, data })
    .onConflictDoNothing()
    .prepare();

  return {
    /** Returns its `seq`, or undefined when this position of this source is in the log already. */
    append({ source, position, sessionId, agentId, at, since, key, kind }: Observation, json: string) {
      const row = { source, position, sessionId: sessionId ?? "", agentId, at, since, key, kind, json };
      const { changes, lastInsertRowid } = insert.run(row);
      return changes === 0 ? undefined : Number(lastInsertRowid);
    },
  };
}

/** The `seq` of whichever of these sessions' observations stands at this position. */
export const seqAt = (db: Db, sessionIds: string[], source: Source, position: string): number | undefined =>
  db
    .select({ seq: observations.seq })
    .from(observations)
    .where(
      and(
        inArray(observations.sessionId, sessionIds),
        eq(observations.source, source),
        eq(observations.position, position),
      ),
    )
    .get()?.seq;

/** The whole log in order, a page in memory at a time. */
export function* readLog(db: Db): Generator<StoredObservation> {
  for (let after = 0; ; ) {
    const page = db
      .select()
      .from(observations)
      .where(gt(observations.seq, after))
      .orderBy(asc(observations.seq))
      .limit(500)
      .all();
    if (page.length === 0) return;
    for (const row of page) {
      after = row.seq;
      yield { ...row, sessionId: row.sessionId || null };
    }
  }
}

export function clearProjections(db: Db): void {
  for (const table of [
    events,
    sessions,
    processes,
    folders,
    loops,
    taskVersions,
    settingsVersions,
    findings,
    dismissals,
  ])
    db.delete(table).run();
  for (const table of [hookRuns, hookTallies, hookScripts]) db.delete(table).run();
  clearSearch(db);
  clearExamined(db);
}

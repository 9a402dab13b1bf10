import { and, eq, inArray, or, sql } from "drizzle-orm";
import type { Db } from "@/db/open";
import { within } from "@/db/queries/match";
import { cursors } from "@/db/schema/cursors";
import { findings } from "@/db/schema/findings";
import { hookScripts } from "@/db/schema/hook-runs";
import { loops } from "@/db/schema/loops";
import { observations } from "@/db/schema/observations";
import { tombstones } from "@/db/schema/retention";
import { sessions } from "@/db/schema/sessions";
import { addTombstone, eraseObservations, erasures, STEP } from "./erase";
import { markAllStale } from "./stale";

const listOf = (values: readonly string[]) => sql`(select value from json_each(${JSON.stringify(values)}))`;

/**
 * Takes out one config dir's sessions, what was logged of its files, and what was logged of the projects that
 * only it has worked in. `names` are the dir's paths. Yields after each short step.
 */
export function* configErasure(
  db: Db,
  names: readonly string[],
  sessionIds: readonly string[],
): Generator<void> {
  const worktrees = () =>
    db
      .selectDistinct({ worktree: sessions.worktree })
      .from(sessions)
      .all()
      .flatMap(({ worktree }) => worktree ?? []);
  const worktreesBefore = worktrees();
  const tombstonesBefore = db.select({ id: tombstones.id }).from(tombstones).all();

  for (const id of sessionIds) {
    addTombstone(db, id, { forgotten: false });
    yield* erasures(db);
  }

  const shared = new Set(worktrees());
  const deserted = listOf([...names, ...worktreesBefore.filter((worktree) => !shared.has(worktree))]);
  const field = (name: string) => sql`${observations.data} ->> ${name}`;
  const isAboutIt = or(
    inArray(field("worktree"), deserted),
    inArray(
      field("loopId"),
      db.select({ id: loops.id }).from(loops).where(inArray(loops.worktree, deserted)),
    ),
    ...names.map((name) => sql`instr(coalesce(${field("path")}, ${field("place")}), ${`${name}/`}) = 1`),
  );
  const loose = db
    .select({ seq: observations.seq })
    .from(observations)
    .where(and(eq(observations.sessionId, ""), isAboutIt))
    .all()
    .map(({ seq }) => seq);
  while (loose.length > 0) yield eraseObservations(db, loose.splice(0, STEP));
  for (const table of [findings, hookScripts])
    db.delete(table).where(inArray(table.worktree, deserted)).run();

  // As after a purge of everything, a reinstall imports its transcripts again.
  const kept = listOf(tombstonesBefore.map(({ id }) => id));
  db.delete(tombstones).where(sql`not ${tombstones.forgotten} and ${tombstones.id} not in ${kept}`).run();
  for (const name of names) db.delete(cursors).where(within(cursors.path, name)).run();
  markAllStale(db);
}

import { and, between, eq, inArray } from "drizzle-orm";
import type { Db } from "@/db/open";
import { observations } from "@/db/schema/observations";
import { sessions } from "@/db/schema/sessions";
import { type Snapshot, type SnapshotName, snapshotPosition } from "@/domain/events/snapshot";
import { dataOf } from "@/domain/kinds";
import { among } from "./match";

/** In the order in which they were taken. */
export function listSnapshots<Name extends SnapshotName>(
  db: Db,
  name: Name,
  of: { worktree: string } | { sessionIds: readonly string[] },
): Snapshot<Name>[] {
  const kind = `note.${name}` as const;
  const whose = "worktree" in of ? eq(sessions.worktree, of.worktree) : among(sessions.id, of.sessionIds);
  return db
    .select({ sessionId: observations.sessionId, at: observations.at, data: observations.data })
    .from(observations)
    .where(
      and(
        inArray(observations.sessionId, db.select({ id: sessions.id }).from(sessions).where(whose)),
        eq(observations.source, "scan"),
        between(observations.position, snapshotPosition(name, ""), snapshotPosition(name, "~")),
        eq(observations.kind, kind),
      ),
    )
    .orderBy(observations.seq)
    .all()
    .map((note) => ({ ...note, data: dataOf(kind, note.data) }));
}

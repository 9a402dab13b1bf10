import type { Db } from "@/db/open";
import { openFindingsOf } from "@/db/queries/findings";
import { listSnapshots } from "@/db/queries/snapshots";
import { snapshotPosition } from "@/domain/events/snapshot";
import { type Foreign, isForeign } from "@/domain/findings/finding";
import { isImported } from "@/domain/sessions/session";
import type { Batch } from "@/lib/ingest/log";
import { statOf } from "@/lib/platform/files";

/** Logs which files, that open findings came by way of, have since been deleted. */
export function scanCarriers(batch: Batch, db: Db): void {
  for (const finding of openFindingsOf(db, ["foreign-block", "foreign-context"]).filter(isForeign)) {
    const { id, kind, project, carrier: path, victim: sessionId, lastAt } = finding;
    if (path === null || isImported(project) || statOf(path)) continue;
    // A hook that deletes a note as it hands it on has mended nothing.
    if (kind === "foreign-context" && !outlastedHook(db, finding)) continue;
    const position = snapshotPosition("carrier-gone", `${id}:${+lastAt}`);
    const at = new Date(Math.max(Date.now(), +lastAt));
    batch.record({ source: "scan", sessionId, position, at, kind: "note.carrier-gone", data: { path } });
  }
}

const outlastedHook = (db: Db, { victim, carrier }: Foreign) =>
  listSnapshots(db, "traces", { sessionIds: [victim] }).some(({ data }) =>
    data.files.some(({ path }) => path === carrier),
  );

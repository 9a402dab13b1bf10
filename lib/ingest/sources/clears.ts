import type { Db } from "@/db/open";
import { clearedBefore } from "@/db/queries/cleared";
import { dataOf } from "@/domain/kinds";
import type { Inference } from "@/lib/ingest/log";

/** No payload names the session that `/clear` ended. Only the process, which goes on under a new id, ties the two. */
export const clears =
  (db: Db): Inference =>
  ({ kind, data, position, at }, { id, parentId }) => {
    if (kind !== "note.process" || parentId !== null) return [];
    const parent = clearedBefore(db, id, dataOf(kind, data), at);
    if (!parent) return [];
    const note = { kind: "note.session", data: { parentId: parent } };
    return [{ source: "scan", position: `${position}:parent`, sessionId: id, at, ...note }];
  };

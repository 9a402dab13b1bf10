import type { DataOf } from "@/domain/kinds";

/** The notes in which a scan says how something of a session stands as a whole. */
export type SnapshotName = "carrier-gone" | "env" | "holders" | "traces";

export interface Snapshot<Name extends SnapshotName> {
  sessionId: string;
  at: Date;
  data: DataOf<`note.${Name}`>;
}

/** The log is indexed by position and not by kind, so a snapshot's position starts with its name. */
export const snapshotPosition = (name: SnapshotName, stamp: string) => `${name}:${stamp}`;

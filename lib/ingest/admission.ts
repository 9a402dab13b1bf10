import type { Db } from "@/db/open";
import type { Tombstone } from "@/db/queries/retention";
import { admissionStore } from "@/db/writes/tombstones";
import { listTombstone } from "@/domain/cleanup/retention";
import type { Observation } from "@/domain/events/observation";
import { metadataOf } from "@/domain/kinds";
import type { HomePaths } from "@/lib/home/paths";
import { readSettings } from "@/lib/home/settings";
import { isAboutTaskFile } from "./projections/task";

/** Decides what may enter the log, and in what form. It looks each thing up once in a transaction. */
export function createAdmission(db: Db, home: HomePaths) {
  const store = admissionStore(db);
  const tombstones = new Map<string, Tombstone | undefined>();
  let metadataOnly: boolean | undefined;
  let hasArrived = false;

  function tombstoneOf(id: string): Tombstone | undefined {
    if (!tombstones.has(id)) tombstones.set(id, store.tombstone(id));
    return tombstones.get(id);
  }

  function isBuried(id: string, { at, source }: Observation): boolean {
    const tombstone = tombstoneOf(id);
    // Nothing imports an incident unasked.
    return tombstone !== undefined && (tombstone.forgotten || (source !== "import" && at <= tombstone.until));
  }

  const isMetadataOnly = () => (metadataOnly ??= readSettings(home).settings.metadataOnly);

  /** What a source must ask before it compares with the log, or keeps something beside it. */
  const rules = {
    isMetadataOnly,
    isForgotten: (sessionId: string) => tombstoneOf(sessionId)?.forgotten ?? false,
    /** As much of an observation's data as the mode keeps. */
    kept: <Data extends object>(kind: string, data: Data): Data =>
      isMetadataOnly() ? (metadataOf(kind, data) as Data) : data,
  };

  return {
    rules,

    admits(seen: Observation): boolean {
      if (seen.sessionId !== null && isBuried(seen.sessionId, seen)) return false;
      if (isAboutTaskFile(seen)) {
        const list = String(seen.data.list);
        // A write that names its session is that session's, however old it is.
        const isOwned = seen.data.writerSessionId !== undefined;
        return isOwned || !(rules.isForgotten(list) || isBuried(listTombstone(list), seen));
      }
      // A finding is all sentences, and they quote what was said.
      return seen.kind !== "note.imported-finding" || !isMetadataOnly();
    },

    noteArrival(seq: number): void {
      if (!hasArrived) store.noteArrival(seq);
      hasArrived = true;
    },

    reset(): void {
      tombstones.clear();
      metadataOnly = undefined;
      hasArrived = false;
    },
  };
}

export type AdmissionRules = ReturnType<typeof createAdmission>["rules"];

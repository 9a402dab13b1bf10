import type { Prune, Retention } from "./limits";

/** How much is recorded, and on what terms. */
export interface RecordedData {
  bytes: number;
  sessions: number;
  retention: Retention;
  /** By how much the database is over its size limit. */
  excessBytes: number;
  /** The latest, newest first. */
  prunes: (Prune & { id: number; at: Date })[];
  metadataOnly: boolean;
  settingsFile: string;
  /** What is wrong with that file. */
  fault?: string;
}

/** Stands for a text in metadata-only mode. Two of them are not known to be the same, nor to differ. */
export const WITHHELD = "[not recorded]";

/** Whether two recorded values may be the same, given that metadata-only mode may have withheld either. */
export const mayBeSame = (one: unknown, other: unknown): boolean =>
  one === other || ([one, other].includes(WITHHELD) && typeof one === typeof other);

/** The value that stands once `seen` has been seen. A text that is withheld takes nothing from one that is known. */
export const keepingKnown = <Value>(known: Value | undefined, seen: Value): Value =>
  seen === WITHHELD && typeof known === "string" ? known : seen;

/** The id of a shared task list's tombstone. No session has it, since a session's id names a file. */
export const listTombstone = (list: string) => `list/${list}`;

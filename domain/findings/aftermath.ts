/** What a victim did in the turns in which a hook gave it another session's words. */
export interface Aftermath {
  files: ChangedFile[];
  /** Editing calls that were not read, because there were too many. */
  moreEdits: number;
  /** Its first few Bash commands, and how many there were. The log does not hold what they changed. */
  commands: { eventId: number; label: string }[];
  commandCount: number;
}

export interface ChangedFile {
  /** Null for all that was recorded in metadata-only mode. */
  path: string | null;
  /** One for each call, in order. They are not merged, since another session may have written in between. */
  changes: { eventId: number; diff: string; gap?: string }[];
}

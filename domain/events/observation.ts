/** Where an observation came from. When two saw the same fact, the later in this list is believed. */
export const sources = ["scan", "transcript", "tap", "hookscope", "payload", "import"] as const;
export type Source = (typeof sources)[number];

/** One source's sight of one fact: a row of the log. */
export interface Observation {
  source: Source;
  /** Where in the source it stands. Reading the same position again adds nothing. */
  position: string;
  sessionId: string | null;
  agentId?: string | null;
  at: Date;
  /** Set when the source knows only that the fact lies between this time and `at`. */
  since?: Date | null;
  /** Observations of one session with the same key are of the same fact. */
  key?: string | null;
  kind: string;
  data: Record<string, unknown>;
}

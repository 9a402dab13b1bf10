/** Where an observation came from. When two report the same thing, the later in this list is believed. */
export const sources = ["scan", "transcript", "tap", "hookscope", "payload", "import"] as const;
export type Source = (typeof sources)[number];

/** A row of the log: something that one source reported. */
export interface Observation {
  source: Source;
  /** Where in the source it stands. Reading the same position again adds nothing. */
  position: string;
  sessionId: string | null;
  agentId?: string | null;
  at: Date;
  /** Set when the source knows only that it happened between this time and `at`. */
  since?: Date | null;
  /** Observations of one session with the same key report the same thing. */
  key?: string | null;
  kind: string;
  data: Record<string, unknown>;
}

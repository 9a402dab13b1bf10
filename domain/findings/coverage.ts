import type { SayingKind } from "./origin";

/** What the rules about interference had to go on in one work tree. */
export interface Coverage {
  sessions: number;
  /** Those that ran while another did. */
  overlapping: number;
  /** How often hooks said each kind of thing to them. */
  said: Record<SayingKind, number>;
  /** Sessions with a prompt that was not recorded. */
  metadataOnly: number;
  withoutHooks: number;
  withoutTranscript: number;
}

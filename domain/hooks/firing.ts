import type { Verdict } from "./run";

/** All the hooks that one event set off, in the order in which they started. */
export interface Firing {
  runs: FiredRun[];
  /** What to type to run the chosen hook again. Null for one from another machine. */
  replay: string | null;
}

export interface FiredRun {
  id: number;
  /** "" when the client did not name it. */
  hook: string;
  verdict: Verdict;
  /** After the first hook's start. Only the tap sees a start. */
  startMs: number | null;
  durationMs: number | null;
}

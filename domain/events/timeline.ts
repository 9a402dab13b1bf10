import type { EventOrigin } from "@/domain/findings/origin";
import type { EffectKind } from "@/domain/hooks/effect";
import type { Firing } from "@/domain/hooks/firing";

/** What a timeline needs to place an event. */
export interface Outline {
  id: number;
  revision: number;
  /** In milliseconds since 1970. */
  at: number;
  kind: string;
  agentId: string | null;
  tool: string | null;
  toolUseId: string | null;
  failed: 0 | 1;
  durationMs: number | null;
  /** Of a hook's run: the event that it ran for, and its weightiest effect if it had any. */
  hookEvent: string | null;
  effect: EffectKind | null;
  /** It is a step by which hookscope itself sets a session up: making its folder, or exporting its variables. */
  setsUp: 0 | 1;
  /** Null where it was left to be loaded when its row is in sight. */
  label: string | null;
}

/** The outlines of a session that are newer than a revision, as columns. */
export interface OutlinePage {
  columns: { [Field in keyof Outline]: Outline[Field][] };
  /** The revision to ask from next. */
  revision: number;
  /** Null while more pages follow. */
  fingerprint: Fingerprint | null;
}

/** What the panel shows of a row's hooks. A tool call has a firing at each end. */
export interface RowFirings {
  firings: Firing[];
  /** The other sessions that its hooks had their words from. */
  origins: EventOrigin[];
  /** What to type to run the chosen hook again. Null for one from another machine. */
  replay: string | null;
  /** For each firing that a test can set off again, that test. */
  tests: { event: string; code: string }[];
}

/** The events that go to another session when a task's true writer comes to light. */
export const MOVABLE_KINDS = ["task.write", "json.rejected"];

/**
 * No revision tells that an event has left a session. This does, without a count of them all: either the event
 * has moved, or the session is being erased or was read into a new database, and then its first event goes too.
 */
export interface Fingerprint {
  firstId: number | null;
  movable: number;
}

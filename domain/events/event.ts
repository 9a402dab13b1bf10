import type { DataOf } from "@/domain/kinds";
import type { Digest } from "./digest";

/** The field that marks an event's data as shortened. Its `from` is about the size of the whole. */
export const SHORTENED = "hookscope_shortened";

/** The field that marks an event as having lost tool content to the size limit, and what stands in its place. */
export const SHED = "hookscope_shed";
export const SHED_TEXT = "[shed to stay within the size limit]";

interface EventHead {
  id: number;
  at: Date;
  sessionId: string | null;
  /** The subagent that it happened in. */
  agentId: string | null;
  kind: string;
}

export interface Event extends EventHead {
  data: Record<string, unknown>;
}

export interface EventOf<Kind extends string> extends EventHead {
  kind: Kind;
  data: DataOf<Kind>;
}

export interface EventRow extends EventHead, Digest {}

/** What the projections make of an event's data. It needs no database, so a reader can make it ahead. */
export interface Summary {
  digest: Digest;
  /** For the search index. */
  words: string;
}

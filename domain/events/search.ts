import type { Session } from "@/domain/sessions/session";
import type { EventRow } from "./event";

export interface EventHit extends EventRow {
  /** Of a run, the short name of its hook. */
  hook?: string;
  /** Text in pieces, of which every second one is a match. */
  snippet: string[];
  sessionTitle: string | null;
}

export interface SearchResults {
  sessions: Session[];
  events: EventHit[];
}

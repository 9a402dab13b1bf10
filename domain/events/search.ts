import type { Session } from "@/domain/sessions/session";
import type { EventRow } from "./event";

export interface EventHit extends EventRow {
  /** Text in pieces, of which every second one is a match. */
  snippet: string[];
  sessionTitle: string | null;
}

export interface SearchResults {
  sessions: Session[];
  events: EventHit[];
}

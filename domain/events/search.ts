import { isCustom } from "@/domain/kinds/index";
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

/** In characters. A longer value is searched by its beginning and its end, where errors are. */
export const SEARCH_BOUND = { event: 4000, value: 2000 };

/** Ids, what every payload repeats, and copies of whole files or of what another field has. */
const unsearched =
  /(_id|Id)$|^(id|type|cwd|model|effort|transcript_path|agent_transcript_path|hook_event_name|permission_mode|filePath|originalFile|structuredPatch|oldString|newString|base64)$/;

/** The values of an event's data that a person might look for. */
export function searchableText(kind: string, data: Record<string, unknown>): string {
  const custom = isCustom(kind);
  const values = custom ? [kind.slice(kind.indexOf(".") + 1)] : [];
  let room = SEARCH_BOUND.event;

  function add(text: string): void {
    const limit = Math.min(room, SEARCH_BOUND.value);
    const half = Math.ceil(limit / 2);
    values.push(text.length <= limit ? text : `${text.slice(0, half)} … ${text.slice(-half)}`);
    room -= Math.min(text.length, limit) + 1;
  }

  function gather(value: unknown): void {
    if (typeof value === "string" || (custom && typeof value === "number")) add(String(value));
    if (typeof value !== "object" || value === null) return;
    for (const key in value) {
      if (room <= 0) return;
      if (custom || !unsearched.test(key)) gather((value as Record<string, unknown>)[key]);
    }
  }

  gather(data);
  return values.filter(Boolean).join("\n | ");
}

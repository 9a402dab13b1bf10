import type { EventRow } from "@/lib/events/event";

/** An event's place in a timeline, which is ordered by time and then by id. */
export type Moment = Pick<EventRow, "at" | "id">;

/** From the first foreign block to the event that freed the session, if one has. */
export interface Capture {
  from: Moment;
  to: Moment | undefined;
}

export interface TimelineRow extends EventRow {
  /** Its own event and, for a tool call, the result. */
  eventIds: number[];
  captured: boolean;
}

const toolCallKinds = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

export const isToolCall = ({ kind }: EventRow) => toolCallKinds.includes(kind);

const compare = (a: Moment, b: Moment) => a.at.getTime() - b.at.getTime() || a.id - b.id;

const holds = ({ from, to }: Capture, moment: Moment) =>
  compare(from, moment) <= 0 && (!to || compare(moment, to) <= 0);

/** One row for each tool call, and none for a reply that only called tools unless it is the selected event. */
export function toRows(events: EventRow[], captures: Capture[], selectedId?: number): TimelineRow[] {
  const rows: TimelineRow[] = [];
  const calls = new Map<string, TimelineRow>();

  for (const event of events) {
    if (event.kind === "model.reply" && event.label === "" && event.id !== selectedId) continue;
    const callId = isToolCall(event) ? event.toolUseId : null;
    const call = callId === null ? undefined : calls.get(callId);
    if (call) {
      call.eventIds.push(event.id);
      call.failed ||= event.failed;
      call.durationMs = event.durationMs ?? event.at.getTime() - call.at.getTime();
      continue;
    }
    const row = { ...event, eventIds: [event.id], captured: captures.some((held) => holds(held, event)) };
    rows.push(row);
    if (callId !== null) calls.set(callId, row);
  }
  return rows;
}

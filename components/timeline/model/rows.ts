import { DENIED_BY, type Outline } from "@/domain/events/timeline";
import { type Finding, isHijack } from "@/domain/findings/finding";
import { inOrder } from "./outlines";

export interface Interval {
  start: number;
  end: number;
}

/** Anything that is drawn in a lane. Choosing it selects its `head`. */
export interface Span extends Interval {
  head: Outline;
  /** Where it is not simply named after its head. */
  title?: string;
}

export interface Row extends Span {
  /** Its place among all the rows. */
  index: number;
  /** The other half of a tool call. */
  result: Outline | undefined;
  durationMs: number | null;
  captured: boolean;
  /** A hook denied this tool call. */
  denied?: boolean;
  /** It failed, or it is a block by another session's loop. */
  wrong: boolean;
}

/** From the first foreign block to the event that freed the session, if one has. */
export interface Capture {
  from: Outline;
  to: Outline | undefined;
  owner: string;
}

export const isToolCall = ({ kind }: Pick<Outline, "kind">) =>
  kind === "PreToolUse" || kind === "PostToolUse" || kind === "PostToolUseFailure";

/** A Stop was blocked, or the guard kept it from that. */
export const isStopOutcome = ({ kind }: Pick<Outline, "kind">) =>
  kind === "stop.block" || kind === "hijack.prevented";

export const eventsOf = ({ head, result }: Row) => (result ? [head, result] : [head]);

export const rowOfEvent = (rows: Row[], id: number | undefined) =>
  id === undefined ? undefined : rows.find(({ head, result }) => head.id === id || result?.id === id);

export const capturesOf = (events: Outline[], sessionId: string, findings: Finding[]): Capture[] =>
  findings.flatMap((finding) => {
    if (!isHijack(finding) || finding.victim !== sessionId) return [];
    const [from, to] = [finding.firstBlockId, finding.freedAtId].map((id) =>
      events.find((event) => event.id === id),
    );
    return from ? [{ from, to, owner: finding.owner }] : [];
  });

export const holds = ({ from, to }: Capture, event: Outline) =>
  inOrder(from, event) <= 0 && (!to || inOrder(event, to) <= 0);

/** One row for each tool call, and none for a reply that only called tools, unless it is among `kept`. */
export function toRows(
  events: Outline[],
  captures: Capture[] = [],
  kept: ReadonlySet<number> = new Set(),
): Row[] {
  const rows: Row[] = [];
  const unanswered = new Map<string, Row>();

  for (const event of events) {
    const { id, at, kind, durationMs } = event;
    if (kind === "model.reply" && event.label === "" && !kept.has(id)) continue;
    const denied =
      kind === "hook.run" && event.label?.startsWith(DENIED_BY) && unanswered.get(event.toolUseId ?? "");
    if (denied) denied.denied = true;
    const callId = isToolCall(event) ? event.toolUseId : null;
    const call = callId === null ? undefined : unanswered.get(callId);
    if (call && callId !== null) {
      unanswered.delete(callId);
      call.result = event;
      call.end = at;
      call.durationMs = durationMs ?? at - call.start;
      call.wrong ||= event.failed === 1;
      continue;
    }
    const captured = captures.some((capture) => holds(capture, event));
    const wrong = event.failed === 1 || (captured && kind === "stop.block");
    // An event that knows its duration was recorded when it was over.
    const start = at - Math.max(durationMs ?? 0, 0);
    const row = {
      index: rows.length,
      head: event,
      result: undefined,
      start,
      end: at,
      durationMs,
      captured,
      wrong,
    };
    rows.push(row);
    if (callId !== null) unanswered.set(callId, row);
  }
  return rows;
}

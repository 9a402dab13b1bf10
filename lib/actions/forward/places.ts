import type { ForwardReader, PlacedEvent } from "@/db/queries/forward";
import { rootRef, type SpanRef } from "./span";

export const PROMPT = "UserPromptSubmit";
export const callKinds = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];

/** The client's events that belong to a session, and to none of its turns. */
const outsideTurns = ["Setup", "SessionStart", "SessionEnd"];
/** A prompt's hooks run beside the recorder, and so can seem this much earlier than their prompt. */
const EARLY_MS = 2000;

export type Places = ReturnType<typeof placesIn>;

/** Where each event stands in the traces. `home` keeps apart two data folders that have read the same transcript. */
export function placesIn(reader: ForwardReader, home: string) {
  const ownRef = ({ sessionId, origin }: PlacedEvent) => rootRef(home, sessionId, origin);

  function inTurn(event: PlacedEvent, prompt: PlacedEvent | undefined, { spanId } = ownRef(event)): SpanRef {
    if (!prompt) return { traceId: rootRef(home, event.sessionId ?? event.origin).traceId, spanId };
    const turn = ownRef(prompt);
    return { traceId: turn.traceId, spanId, parentId: turn.spanId };
  }

  const promptBefore = ({ sessionId, at }: PlacedEvent) => reader.last(sessionId, PROMPT, 0, +at);

  function promptNearest(run: PlacedEvent): PlacedEvent | undefined {
    const start = +run.at - (run.durationMs ?? 0);
    const before = reader.last(run.sessionId, PROMPT, 0, start);
    const after = reader.first(run.sessionId, PROMPT, start, +run.at + EARLY_MS);
    return after && (!before || +after.at - start < start - +before.at) ? after : before;
  }

  /** The first event of the tool call that an event is about. */
  function callOf({ sessionId, toolUseId }: PlacedEvent): PlacedEvent | undefined {
    for (const kind of callKinds) {
      const found = toolUseId === null ? undefined : reader.ofCall(sessionId, kind, toolUseId);
      if (found) return found;
    }
    return undefined;
  }

  const callRef = (call: PlacedEvent) =>
    inTurn(call, promptBefore(call), rootRef(home, call.sessionId, call.toolUseId ?? call.origin));

  return {
    callOf,
    turn: ownRef,
    /** Takes what `callOf` gives. */
    call: callRef,
    run(run: PlacedEvent, hookEvent: string): SpanRef {
      const call = callOf(run);
      if (call) {
        const { traceId, spanId: parentId } = callRef(call);
        return { traceId, spanId: ownRef(run).spanId, parentId };
      }
      if (outsideTurns.includes(hookEvent)) return inTurn(run, undefined);
      return inTurn(run, hookEvent === PROMPT ? promptNearest(run) : promptBefore(run));
    },
    other: (event: PlacedEvent) =>
      inTurn(event, outsideTurns.includes(event.kind) ? undefined : promptBefore(event)),
  };
}

import type { Db } from "@/db/open";
import { getEvent } from "@/db/queries/events";
import type { ForwardReader, PlacedEvent } from "@/db/queries/forward";
import { memoized } from "@/domain/collections";
import { nameOfRun } from "@/domain/hooks/firing";
import { describeFailure, isFaulty, verdictOf } from "@/domain/hooks/run";
import { dataOf, metadataOf } from "@/domain/kinds";
import { isImported, isOver } from "@/domain/sessions/session";
import { callKinds, PROMPT, placesIn } from "./places";
import { type Attributes, contentOf, type Span } from "./span";

export interface SpanSource {
  db: Db;
  reader: ForwardReader;
  /** The data folder. */
  home: string;
  content: boolean;
}

export interface Draft {
  span: Span;
  /** `paused` seems over, but can go on: a Stop may yet be blocked, and a call in the background may return. */
  state: "running" | "paused" | "final";
}

export const spanKinds = [PROMPT, ...callKinds, "hook.run"];

const turnEnds = ["Stop", "StopFailure", "Interrupt"];
/** A session that cannot be checked is never seen to end. */
const ABANDONED_MS = 86_400_000;
/** The client can take this long to write that a Stop was blocked. */
const BLOCK_LAG_MS = 5000;

/** Makes spans of events. It remembers sessions, so make a new one for each page. */
export function eventSpans({ db, reader, home, content }: SpanSource) {
  const places = placesIn(reader, home);
  const sessionOf = memoized(reader.session);
  const dataAt = (event?: PlacedEvent) => (event && getEvent(db, event.id)?.data) ?? {};

  function common({ id, sessionId, agentId }: PlacedEvent): Attributes {
    const session = sessionOf(sessionId);
    return {
      "session.id": sessionId,
      "hookscope.event.id": id,
      "hookscope.project": session?.project,
      "hookscope.client.version": session?.clientVersion,
      "gen_ai.agent.id": agentId,
    };
  }

  /** The state of the turn that an event is in, and the time that the next leaves it. */
  function turnAround({ sessionId, at }: PlacedEvent): { state: Draft["state"]; until: number } {
    const next = reader.first(sessionId, PROMPT, +at + 1);
    const session = sessionOf(sessionId);
    if (next || !session) return { state: "final", until: next ? +next.at - 1 : Infinity };
    const quietMs = Date.now() - +session.lastEventAt;
    // A session also counts as ended while no client is seen that could have it open, and may yet show otherwise.
    const hasClosed = session.status === "dead" || (session.status === "ended" && session.closedAt !== null);
    if (hasClosed || quietMs > ABANDONED_MS) return { state: "final", until: Infinity };
    const hasPaused = (session.activity === "idle" || isOver(session.status)) && quietMs > BLOCK_LAG_MS;
    return { state: hasPaused ? "paused" : "running", until: Infinity };
  }

  function turn(prompt: PlacedEvent): Draft {
    const { sessionId, at } = prompt;
    const { state, until } = turnAround(prompt);
    const [ending] = turnEnds
      .flatMap((kind) => reader.last(sessionId, kind, +at, until) ?? [])
      .sort((a, b) => +b.at - +a.at);
    const span = {
      ...places.turn(prompt),
      name: "turn",
      start: +at,
      end: +(ending ?? reader.lastOfAll(sessionId, +at, until) ?? prompt).at,
      error: ending?.failed ? ending.kind : undefined,
      attributes: {
        ...common(prompt),
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.conversation.id": sessionId,
        "error.type": ending?.failed ? ending.kind : undefined,
        "hookscope.unfinished": ending ? undefined : true,
        ...(content &&
          contentOf({
            "hookscope.prompt": dataAt(prompt).prompt,
            "hookscope.reply": dataAt(ending).last_assistant_message,
            "hookscope.session.title": sessionOf(sessionId)?.title,
          })),
      },
    };
    return { span, state };
  }

  function resultOf(event: PlacedEvent): PlacedEvent | undefined {
    const { kind, sessionId, toolUseId } = event;
    if (kind !== "PreToolUse") return event;
    if (toolUseId === null) return undefined;
    return (
      reader.ofCall(sessionId, "PostToolUse", toolUseId) ??
      reader.ofCall(sessionId, "PostToolUseFailure", toolUseId)
    );
  }

  function call(event: PlacedEvent): Draft {
    const [first, result] = [places.callOf(event) ?? event, resultOf(event)];
    const { tool_name: tool } = dataOf("PreToolUse", metadataOf(first.kind, { tool_name: first.tool }));
    const end = +(result ?? first).at;
    const outcome = content ? dataAt(result) : {};
    const span = {
      ...places.call(first),
      name: `execute_tool ${tool ?? ""}`.trim(),
      start: Math.min(+first.at, end - (result?.durationMs ?? 0)),
      end,
      error: result?.failed ? "The tool failed" : undefined,
      attributes: {
        ...common(first),
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": tool,
        "gen_ai.tool.call.id": first.toolUseId,
        "error.type": result?.failed ? "tool_error" : undefined,
        "hookscope.unfinished": result ? undefined : true,
        ...(content &&
          contentOf({
            "gen_ai.tool.call.arguments": dataAt(first).tool_input,
            "gen_ai.tool.call.result": outcome.tool_response ?? outcome.error,
          })),
      },
    };
    return { span, state: result ? "final" : turnAround(first).state };
  }

  function run(event: PlacedEvent): Span {
    const whole = dataOf("hook.run", dataAt(event));
    const kept = dataOf("hook.run", metadataOf("hook.run", whole));
    const verdict = verdictOf(whole);
    const failure = content ? describeFailure(whole) : verdict;
    return {
      ...places.run(event, kept.event),
      name: `hook ${kept.event}`,
      start: +event.at - Math.max(kept.durationMs ?? 0, 0),
      end: +event.at,
      error: isFaulty(verdict) ? failure : undefined,
      attributes: {
        ...common(event),
        "hookscope.hook.name": nameOfRun(kept),
        "hookscope.hook.command": kept.command,
        "hookscope.hook.event": kept.event,
        "hookscope.hook.plugin": kept.plugin,
        "hookscope.hook.verdict": verdict,
        "hookscope.hook.permission": kept.permission,
        "hookscope.hook.context_chars": kept.contextChars,
        "gen_ai.tool.name": kept.tool,
        "process.exit.code": kept.exitCode,
        "error.type": isFaulty(verdict) ? verdict : undefined,
        ...(content &&
          contentOf({
            "hookscope.hook.stdout": whole.stdout,
            "hookscope.hook.stderr": whole.stderr,
            "hookscope.hook.context": whole.context,
            "hookscope.hook.message": whole.message,
          })),
      },
    };
  }

  /** An event of any other kind is sent only as a finding's evidence, so that the link leads somewhere. */
  const moment = (event: PlacedEvent): Span => ({
    ...places.other(event),
    name: event.kind,
    start: +event.at,
    end: +event.at,
    attributes: { ...common(event), ...(content && contentOf({ "hookscope.label": event.label })) },
  });

  function draftOf(event: PlacedEvent): Draft {
    if (event.kind === PROMPT) return turn(event);
    if (callKinds.includes(event.kind)) return call(event);
    return { span: event.kind === "hook.run" ? run(event) : moment(event), state: "final" };
  }

  return {
    draftOf,
    /** False for a call's start once its result speaks for it, and for what happened on another machine. */
    isToSend: (event: PlacedEvent) =>
      !isImported(sessionOf(event.sessionId)?.worktree ?? null) &&
      !(event.kind === "PreToolUse" && (event.toolUseId === null || resultOf(event))),
  };
}

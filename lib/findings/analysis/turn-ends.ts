import type { EventRow } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { isOver, type Session } from "@/domain/sessions/session";
import { shared } from "./shared";
import { isFreeStop } from "./turns";

/** A turn whose end was not recorded is taken to be over after this much silence. */
export const SILENCE_MS = 30 * 60_000;

const ends = ["Stop", "Interrupt", "StopFailure"];
const boundaries = [...ends, "stop.block", "UserPromptSubmit", "SessionStart", "SessionEnd"];
const work = ["model.reply", "stop.block", "PreToolUse", "PostToolUse", "PostToolUseFailure"];

/** Given something that a session did, the time at which that turn ended: `Infinity` while it runs. */
export const turnEnds = shared((history) => {
  const sessions = new Map<string, ReturnType<typeof turnsOf>>();
  return (step: EventRow & { sessionId: string }): number => {
    const endOf = sessions.get(step.sessionId) ?? turnsOf(history, step.sessionId);
    sessions.set(step.sessionId, endOf);
    return endOf(step);
  };
});

/**
 * When the work began that a session was at, and until when it went on whatever is learnt of later times. The last
 * Stop may yet prove to have been blocked, and a subagent may have outlived the turn that started it.
 */
export function turnAt(history: History, { id: sessionId, startedAt }: Session, at: Date) {
  const before = { sessionId, to: new Date(+at - 1) };
  const [prompt] = history.rows(["UserPromptSubmit"], { ...before, latest: 1 });
  const [mark] = history.rows(["UserPromptSubmit", "Stop"], { ...before, latest: 2 });
  const own = (step?: EventRow) => Number(step?.agentId === null ? step.at : startedAt);

  const stops = history.rows(["SubagentStop"], { sessionId, from: at });
  const launches = stops.length > 0 ? history.rows(["SubagentStart"], { sessionId }) : [];
  const launched = stops.reduce(
    (first, stop) =>
      Math.min(first, +(launches.find(({ agentId }) => agentId === stop.agentId)?.at ?? startedAt)),
    Infinity,
  );
  return { began: Math.min(own(prompt), launched), certainUntil: Math.min(own(mark), launched) };
}

function turnsOf(history: History, sessionId: string): (step: EventRow) => number {
  const marks = marksOf(history, sessionId);
  const inferred = new Map<number, number>();

  return ({ at, agentId }) => {
    const next = marks.findIndex((mark) => (ends.includes(mark.kind) ? mark.at >= at : mark.at > at));
    const [before, after] = [marks.at(next < 0 ? -1 : next - 1), marks[next]];
    const opener = next === 0 ? undefined : before;

    if (agentId && opener?.kind === "Stop") {
      // A background subagent works on after the turn that started it.
      const stop = history
        .rows(["SubagentStop"], { sessionId, from: at })
        .find((row) => row.agentId === agentId);
      if (stop) return +stop.at;
    }
    if (after && ends.includes(after.kind)) return +after.at;
    const end = inferred.get(next) ?? inferEnd(history, sessionId, opener, after);
    inferred.set(next, end);
    return end;
  };
}

/** All that can part one turn from the next. */
function marksOf(history: History, sessionId: string): EventRow[] {
  const steps = history
    .rows(boundaries, { sessionId })
    .filter(
      ({ agentId, kind, label }) => agentId === null && !(kind === "SessionStart" && label === "compact"),
    );

  // With no transcript, only the next Stop tells that one was blocked.
  const followsBlock = (step?: EventRow) =>
    step?.kind === "Stop" && history.event("Stop", step.id)?.data.stop_hook_active;
  return steps.filter(({ kind }, index) =>
    kind === "Stop"
      ? isFreeStop(history, steps, index) && !followsBlock(steps[index + 1])
      : kind !== "stop.block",
  );
}

/** A killed session records no end, and nor does a transcript where no Stop hook ran. */
function inferEnd(history: History, sessionId: string, opener?: EventRow, closer?: EventRow): number {
  const steps = history.rows(work, { sessionId, from: opener?.at, to: closer?.at });
  const last = Number(steps.at(-1)?.at ?? 0);
  const hasAnswered = steps.every(({ kind, at }) => +at < last || kind === "model.reply");
  if (hasAnswered || closer?.kind === "SessionStart") return last;
  if (closer) return Math.min(+closer.at, last + SILENCE_MS);

  const session = history.session(sessionId);
  if (!session || isOver(session.status)) return last;
  const waitsForUser = session.status === "live" && session.activity === "waiting";
  return waitsForUser || +history.now < last + SILENCE_MS ? Infinity : last + SILENCE_MS;
}

import type { EventRow } from "@/domain/events/event";
import type { FileTrace } from "@/domain/findings/origin";
import { type Deed, peersAt } from "./deeds";
import { isLog, isStateFile } from "./files";
import type { Inquiry } from "./inquiry";

/** The events on which plugins run their scripts and hooks. */
const occasions = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "SubagentStop",
  "PreCompact",
  "Stop",
  "SessionEnd",
];

/** A hook that nobody timed is taken to be done this soon after its event. */
export const HOOK_MS = 3000;
/** A command may write at any time while it runs, so another session's hook just before is the likelier writer. */
const COMMAND_DOUBT_MS = 1500;
/** Times this close say nothing of their order. */
const JITTER_MS = 50;
/** Our recorder runs beside the other hooks, and can be this much behind. */
export const RECORDER_MS = 400;

export const isNew = ({ bornAt, writtenAt }: FileTrace) => bornAt !== null && writtenAt - bornAt < HOOK_MS;

export const isAllOf = ({ bytes = Infinity }: FileTrace, text: string) =>
  bytes <= new TextEncoder().encode(`${text}\r\n`).length;

/** What files on disk hold that no event shows, each as a deed of the session that was at work just then. */
export function deedsBehind(inquiry: Inquiry, textOf: (trace: FileTrace) => string): Deed[] {
  const { traces, deeds, session } = inquiry;
  return traces.flatMap((trace) => {
    const { path: file, writtenAt } = trace;
    const isState = isStateFile(file, session.worktree);
    const call = deeds.find((deed) => deed.file === file && Math.abs(+deed.at - writtenAt) < HOOK_MS);
    // A command line shows where it writes, but often not what.
    if (call) return isState && call.replaced === undefined ? { ...call, text: textOf(trace) } : [];
    // Checkouts and formatters touch the work's own files all day.
    if (isLog(file) || !(isState || isNew(trace))) return [];
    const row = writerOf(inquiry, trace);
    if (!row?.sessionId) return [];
    const { id, at, sessionId, label } = row;
    const kind = isCommand(row) ? "command" : "hook";
    if (!isState && (kind === "hook" || /\bgit\b/.test(label))) return [];
    return { id, at, sessionId, kind, file, text: textOf(trace), command: label.split(" ")[0] };
  });
}

const isCommand = ({ kind, tool, label }: EventRow) =>
  kind === "PreToolUse"
    ? tool === "Bash" || tool === "Skill"
    : kind === "UserPromptSubmit" && label[0] === "/";

/** Whether the hook that spoke had been set off by then, so that what was written then may be its own notes. */
export function hadFired({ history, saying: { run, sessionId, at: to } }: Inquiry, time: number): boolean {
  const [trigger] = history.rows([run.event], { sessionId, to, latest: 1 });
  return trigger !== undefined && time >= +trigger.at;
}

/** The event in whose course a file was written, unless it can have been another session's. */
function writerOf(inquiry: Inquiry, { path, writtenAt, sessionIds }: FileTrace): EventRow | undefined {
  const { history } = inquiry;
  if (hadFired(inquiry, writtenAt)) return undefined;

  const peers = peersAt(history, new Date(writtenAt + RECORDER_MS)).map(({ id }) => id);
  // A file for each session is read by that session's hooks alone.
  if (peers.some((id) => path.includes(id))) return undefined;
  const named = sessionIds.filter((id) => history.session(id));
  const candidates = (named.length === 1 ? named : peers).flatMap(
    (sessionId) => nearestEvent(inquiry, sessionId, writtenAt) ?? [],
  );
  // A command that has just begun is a likelier writer than a hook whose event had yet to be recorded.
  const hasJustBegun = candidates.some(
    ({ row }) => isCommand(row) && +row.at <= writtenAt && writtenAt - +row.at < COMMAND_DOUBT_MS,
  );
  const [nearest, rival] = candidates
    .filter(({ row }) => !hasJustBegun || isCommand(row) || +row.at <= writtenAt + JITTER_MS)
    .sort((a, b) => a.distance - b.distance);
  return nearest && (!rival || rival.distance > 2 * nearest.distance + JITTER_MS) ? nearest.row : undefined;
}

function nearestEvent({ history }: Inquiry, sessionId: string, time: number) {
  const [at, later] = [new Date(time), new Date(time + HOOK_MS)];
  const [before] = history.rows([...occasions, "model.reply"], { sessionId, to: at, latest: 1 });
  const after = history.rows([...occasions, "hook.run"], { sessionId, from: at, to: later });
  const next = after.find(({ kind }) => kind !== "hook.run");
  // The tap has timed every hook, and a transcript some.
  const wasRunning = after.some(
    ({ kind, at, durationMs }) => kind === "hook.run" && +at - (durationMs ?? 0) < time,
  );

  const candidates: { row: EventRow; distance: number }[] = [];
  if (before && before.kind !== "model.reply") {
    const elapsed = time - +before.at;
    const distance = wasRunning ? 0 : isCommand(before) ? Math.min(elapsed, COMMAND_DOUBT_MS) : elapsed;
    if (distance < HOOK_MS) candidates.push({ row: before, distance });
  }
  // A transcript, and an old client, report a slash command only after its prelude.
  if (next && (+next.at - time < RECORDER_MS || (next.kind === "UserPromptSubmit" && isCommand(next))))
    candidates.push({ row: next, distance: +next.at - time });
  const [nearest] = candidates.sort((a, b) => a.distance - b.distance);
  // What a command writes in its last moment is nearer to the event that follows it, and is still the command's.
  return nearest && before && isCommand(before) ? { ...nearest, row: before } : nearest;
}

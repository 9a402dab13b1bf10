import type { StoredObservation } from "@/db/writes/log";
import type { StoredSession } from "@/db/writes/sessions";
import { isPrompt } from "@/domain/events/notification";
import { goalOf } from "@/domain/hooks/goal";
import type { DataOf } from "@/domain/kinds";
import { launchSchema } from "@/domain/sessions/launch";
import type { Activity } from "@/domain/sessions/session";
import { taskOf } from "@/lib/findings/analysis/loops/prompt-text";
import type { Projected } from "./event";

export const newSession = (id: string, at: Date): StoredSession => ({
  id,
  project: null,
  worktree: null,
  repository: null,
  branch: null,
  parentId: null,
  clientVersion: null,
  transcript: null,
  launches: null,
  goals: null,
  taskList: null,
  title: null,
  firstPrompt: null,
  firstPromptAt: null,
  status: "unknown",
  activity: "idle",
  activityAt: null,
  startedAt: at,
  lastEventAt: at,
  openedAt: null,
  closedAt: null,
  eventCount: 0,
  tokens: 0,
  costUsd: null,
});

/** Whether the session itself did it, rather than somebody to its files. Our own loop's block is part of its turn. */
export const isSignOfLife = ({ source, kind }: StoredObservation) =>
  (source !== "scan" && source !== "hookscope") || kind === "stop.block";

export function applyNote(session: StoredSession, note: DataOf<"note.session">): void {
  if (note.project && note.project !== session.project) moveTo(session, note.project);
  Object.assign(session, note);
}

export function applyLaunch(session: StoredSession, note: DataOf<"note.launch">, at: Date): void {
  session.launches = withTimed(session.launches, { ...launchSchema.parse(note), at: +at });
}

export function applyVerdict(session: StoredSession, { verdict }: DataOf<"note.goal">, at: Date): void {
  session.goals = withTimed(session.goals, { at: +at, condition: null, verdict });
}

const withTimed = <Item extends { at: number }>(items: readonly Item[] | null, item: Item) =>
  [...(items ?? []), item].sort((a, b) => a.at - b.at);

/** Every rule here takes the earliest or the latest by time, so the order of arrival changes nothing. */
export function applyEvent(
  session: StoredSession,
  seen: StoredObservation,
  { event, before }: Projected,
): void {
  session.tokens += event.tokens - (before?.tokens ?? 0);
  // The mod's question looks like a tool call, and no Stop follows the answer to stop.
  if (seen.kind === "hijack.prevented" && seen.data.by === "mod") applyActivity(session, "idle", seen.at);
  if (!isSignOfLife(seen)) return;

  const { at, kind, data } = seen;
  const first = session.eventCount === 0;
  if (!before) session.eventCount += 1;
  if (first || at < session.startedAt) session.startedAt = at;
  if (first || at > session.lastEventAt) session.lastEventAt = at;

  if (session.project === null && typeof data.cwd === "string") moveTo(session, data.cwd);
  if (typeof data.transcript_path === "string") session.transcript ??= data.transcript_path;
  if (kind === "SessionStart" && isLatest(at, session.openedAt)) session.openedAt = at;
  if (kind === "SessionEnd" && isLatest(at, session.closedAt)) session.closedAt = at;

  // A bare command, such as /clear or /model, names a session only until it has a real prompt.
  const rank = (prompt: string | null, time: Date | null) =>
    prompt && time ? time.getTime() * (/^\/\S+$/.test(prompt) ? 2 : 1) : Number.POSITIVE_INFINITY;
  const firstPrompt = isPrompt(event) ? taskOf(event.label) : null;
  if (rank(firstPrompt, at) < rank(session.firstPrompt, session.firstPromptAt)) {
    Object.assign(session, { firstPrompt, firstPromptAt: at });
  }

  const goal = kind === "UserPromptSubmit" && !before && goalOf(data.prompt, at);
  if (goal) session.goals = withTimed(session.goals, goal);

  const activity = before && seen.source !== "payload" ? undefined : activityAfter(seen, session.activity);
  if (activity) applyActivity(session, activity, at);
}

export function applyActivity(session: StoredSession, activity: Activity, at: Date): void {
  if (isLatest(at, session.activityAt)) Object.assign(session, { activity, activityAt: at });
}

const isLatest = (at: Date, latest: Date | null) => latest === null || at >= latest;

/** Until a scan has looked for a repository around it, a project is its own work tree. */
function moveTo(session: StoredSession, project: string): void {
  Object.assign(session, { project, worktree: project, repository: null });
}

function activityAfter({ kind, data, agentId }: StoredObservation, current: Activity): Activity | undefined {
  // A background subagent works on after its session's turn has ended, and starts no new one.
  const working = agentId && current === "idle" ? undefined : "working";
  switch (kind) {
    case "PermissionRequest":
    case "Elicitation":
      return "waiting";
    case "Notification":
      return data.notification_type === "permission_prompt" ? "waiting" : undefined;
    case "PreToolUse":
      return data.tool_name === "AskUserQuestion" ? "waiting" : working;
    case "UserPromptSubmit":
    case "PostToolUse":
    case "PostToolUseFailure":
    case "ElicitationResult":
    case "stop.block":
      return working;
    case "Stop":
    case "stop.override":
    case "StopFailure":
    case "Interrupt":
    case "SessionEnd":
      return "idle";
    case "SessionStart":
      return data.source === "compact" ? undefined : "idle";
  }
}

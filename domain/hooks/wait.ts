/** An event, as far as it tells how a session spent its time. */
export interface Step {
  /** In milliseconds since 1970. One that has a duration was recorded when it was over. */
  at: number;
  kind: string;
  agentId: string | null;
  durationMs: number | null;
  /** Whether it is the run of a hook that the session waited for. */
  awaited: boolean;
}

export interface Wait {
  waitedMs: number;
  /** The session's time less that in which it waited for its user. It includes `waitedMs`. */
  workingMs: number;
}

export interface SessionWait extends Wait {
  sessionId: string;
  /** Whether only its latest `WAIT_EVENTS` were read. */
  partial: boolean;
}

export const WAIT_EVENTS = 1000;

/** A compaction's SessionStart comes in the middle of a turn, and is given another name. */
const pauses = new Set([
  "SessionStart",
  "SessionEnd",
  "Stop",
  "StopFailure",
  "Interrupt",
  "PermissionRequest",
]);
const resumptions = new Set([
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "model.reply",
  "stop.block",
]);
const beginnings = new Set(["SessionStart", "UserPromptSubmit"]);

type Stretch = [from: number, to: number];

/** From a session's steps, oldest first. Hooks that ran side by side count once. */
export function waitOf(steps: readonly Step[]): Wait {
  const waits: Stretch[] = [];
  const work: Stretch[] = [];
  let workingSince: number | undefined;
  for (const { at, kind, agentId, durationMs, awaited } of steps) {
    if (durationMs && awaited) waits.push([at - durationMs, at]);
    else if (durationMs && kind.startsWith("PostToolUse")) work.push([at - durationMs, at]);

    if (agentId !== null || !(pauses.has(kind) || resumptions.has(kind))) continue;
    // A turn that was killed, or is known only from a transcript, has no end. The next may come days later.
    if (workingSince !== undefined && !beginnings.has(kind)) work.push([workingSince, at]);
    workingSince = pauses.has(kind) ? undefined : at;
  }
  return { waitedMs: covered(waits), workingMs: covered([...work, ...waits]) };
}

/** The length of the stretches' union. */
export function covered(stretches: Stretch[]): number {
  let [total, reached] = [0, Number.NEGATIVE_INFINITY];
  for (const [from, to] of stretches.sort(([a], [b]) => a - b)) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return total;
}

export function formatShare({ waitedMs, workingMs }: Wait): string {
  const percent = (100 * waitedMs) / Math.max(workingMs, 1);
  return percent > 0 && percent < 1 ? "<1%" : `${Math.round(percent)}%`;
}

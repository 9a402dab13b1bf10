import type { Goal } from "@/domain/hooks/goal";
import type { TimedLaunch } from "./launch";

export const sessionStatuses = ["live", "ended", "dead", "unknown"] as const;

/** `dead` is a process that went without a SessionEnd; `unknown` is one that we cannot see. */
export type SessionStatus = (typeof sessionStatuses)[number];

export const activities = ["working", "waiting", "idle"] as const;

/** What a session was doing at its last event. `waiting` is for the user, in the middle of a turn. */
export type Activity = (typeof activities)[number];

export interface Session {
  id: string;
  project: string | null;
  status: SessionStatus;
  startedAt: Date;
  lastEventAt: Date;
  /** The client's title for it, else its first prompt. */
  title: string | null;
  activity: Activity;
  /** The git work tree that holds the project, else the project: sessions in one can interfere. */
  worktree: string | null;
  /** The main work tree of that repository. */
  repository: string | null;
  branch: string | null;
  /** The session that this one was cleared or forked from. */
  parentId: string | null;
  clientVersion: string | null;
  /** Its path lies in the session's config dir. */
  transcript: string | null;
  /** How its client was started, oldest first. Ask `launchOf`. */
  launches: TimedLaunch[] | null;
  /** Each `/goal` that was typed, oldest first. */
  goals: Goal[] | null;
  eventCount: number;
  tokens: number;
  /** As the client recorded it; never estimated. */
  costUsd: number | null;
}

/** Unknown counts as live: only a session that is certainly over may lose its files. */
export const isOver = (status: SessionStatus) => status === "ended" || status === "dead";

/** Before the work tree of what came from another machine, so that it is never taken for a folder here. */
export const IMPORTED = "imported:";

export const isImported = (worktree: string | null) => worktree?.startsWith(IMPORTED) ?? false;

/** A sparkline cuts a session's life into `slices`, and a slice with `full` events is as high as any. */
export const sparkline = { slices: 24, full: 64 };

/** Times at which a session was active, at least `stepMs` apart. */
export interface Marks {
  times: number[];
  stepMs: number;
}

export const severities = ["error", "warning", "info"] as const;
export const findingStatuses = ["open", "resolved", "dismissed"] as const;

/** One sentence of a finding's story, with the event that bears it out. */
export interface Step {
  text: string;
  sessionId: string | null;
  eventId: number;
}

/** A button where hookscope can do it safely, else the exact step. */
export type Fix = { label: string; detail: string } & (
  | { action: "cancel-loop" | "isolate-loop"; loopId: string }
  | { action: "release"; sessionId: string }
  | { action: "manual"; command?: string }
);

/** One session's event that reached another through something they share. `/interference` draws it. */
export interface Link {
  cause: { sessionId: string; eventId: number };
  effect: { sessionId: string; eventId: number };
  /** Findings that give the same `kind` and `name` share a node. A file is named by its path. */
  through: { kind: "state file" | "task" | "source file" | "work tree" | "session id"; name: string };
}

interface Incident {
  severity: (typeof severities)[number];
  sessionIds: string[];
  summary: string;
  /** Event ids. */
  evidence: number[];
  story: Step[];
  fixes: Fix[];
  /** Absent where nothing passed from one session to another, as when a hook fails. */
  link?: Link;
  /** How often it happened: repeats fold into one finding. */
  count: number;
  firstAt: Date;
  lastAt: Date;
}

export interface LoopHijack extends Incident {
  kind: "loop-hijack";
  owner: string;
  victim: string;
  /** Why we take the owner to be the owner. */
  ownerEvidence: string;
  /** The Stop hook's command, where the client recorded it. */
  hook: string | null;
  plugin: string | null;
  prompt: string;
  loopId: string | null;
  stateFile: string | null;
  blocksInVictim: number;
  blocksInOwner: number;
  firstBlockId: number;
  /** The event at which the victim got free, or null while it is held. */
  freedAtId: number | null;
  filesChanged: string[];
  tokens: number;
  victimEndedLoop: boolean;
}

/** What a detector says of one incident. */
export type Diagnosis = LoopHijack;

export type FindingKind = Diagnosis["kind"];

export type Finding = Diagnosis & {
  id: string;
  status: (typeof findingStatuses)[number];
  /** The work tree in which it happened. */
  project: string;
};

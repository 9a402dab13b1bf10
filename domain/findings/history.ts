import type { EventOf, EventRow } from "@/domain/events/event";
import type { Snapshot, SnapshotName } from "@/domain/events/snapshot";
import type { Finding } from "@/domain/findings/finding";
import type { HookDefinition } from "@/domain/hooks/hook";
import type { HookScript, HookTally, RunMark, Verdict } from "@/domain/hooks/run";
import type { SettingsVersion } from "@/domain/hooks/settings";
import type { AnswerPart, RunRow } from "@/domain/hooks/tally";
import type { Loop } from "@/domain/loops/loop";
import type { Session } from "@/domain/sessions/session";
import type { TaskVersion } from "@/domain/sessions/task";

export interface Narrowing {
  sessionId?: string;
  sessionIds?: readonly string[];
  tools?: readonly string[];
  /** Only events whose label has one of these words in it, in any case. */
  mentioning?: readonly string[];
  /** Only events that may have started a loop, by `isOpening`. */
  openings?: true;
  /** Only events about a file of one of these names, in whatever folder. */
  fileNames?: readonly string[];
  failed?: boolean;
  from?: Date;
  to?: Date;
  /** Only the last so many. */
  latest?: number;
}

export interface SearchNarrowing extends Pick<Narrowing, "sessionId"> {
  kinds: readonly string[];
  /** Of the events that have a tool, only those with one of these. */
  tools?: readonly string[];
  to: Date;
}

/** How far back a search looks, and how many of the first and of the last matches it gives. */
export const SEARCH_REACH = { ms: 30 * 86_400_000, atEachEnd: 30 };

export interface TallyNarrowing {
  verdicts?: readonly Verdict[];
  sessionIds?: readonly string[];
  /** Only those of sessions that waited long for their hooks, all told. */
  costly?: boolean;
  /** Only those that count such an answer. */
  having?: AnswerPart;
  event?: string;
  from?: Date;
}

export interface AnswerNarrowing {
  sessionId: string;
  having: AnswerPart;
  from?: Date;
}

/** All that a rule may know: one work tree's past, which cannot change under it, and the time. */
export interface History {
  worktree: string;
  now: Date;
  loops: readonly Loop[];
  /** Every version of every file in the task lists that its sessions use, oldest first. */
  tasks(): TaskVersion[];
  /** The runs of hooks, summed up by session. The tally whose last run is oldest comes first. */
  hookTallies(narrowing: TallyNarrowing): HookTally[];
  /** The latest of the runs that these tallies count, oldest first. */
  hookRuns(tallies: readonly HookTally[], limit: number): RunMark[];
  /** The runs of a session that gave such an answer, oldest first. Tallies say which sessions have any. */
  hookAnswers(narrowing: AnswerNarrowing): RunRow[];
  hookScripts(): HookScript[];
  /** The event of a loop's start, which may be no session's. */
  loopStart(loop: Loop): EventOf<"loop.start"> | undefined;
  /** The sessions that use a task list, in whatever work tree. */
  usersOfList(list: string): Session[];
  /** What scans saw of its sessions each time that it had changed, oldest first. */
  snapshots<Name extends SnapshotName>(name: Name, sessionIds?: readonly string[]): Snapshot<Name>[];
  /** The folders inside it that sessions have shown to be work trees of their own. */
  innerWorktrees(): string[];
  /** Every version of its files about hooks, and of those that apply to every project, oldest first. */
  settings(): SettingsVersion[];
  /** The hooks that now apply in a project of this work tree. */
  hooks(project: string): HookDefinition[];
  /** The hooks that a session had at a time or, with none given, has now. */
  hooksOf(session: Session, at?: Date): HookDefinition[];
  /** The most recently active first. With `activeSince`, only those that have an event since, or are not over. */
  sessions(activeSince?: Date): Session[];
  session(id: string): Session | undefined;
  /** Oldest first. A work tree can have a million events, so a rule asks only for those it needs. */
  events<Kind extends string>(kinds: readonly Kind[], narrowing?: Narrowing): EventOf<Kind>[];
  /** The same without their data, which is many times cheaper. */
  rows(kinds: readonly string[], narrowing?: Narrowing): EventRow[];
  /** The events, in any work tree, that have every word of one of the probes. Oldest first. */
  search(probes: readonly string[][], narrowing: SearchNarrowing): EventRow[];
  /**
   * What the last examination left, for a rule that is too dear to run over everything again: no session has had
   * news since about a time before `until`, and these were the findings that last happened at `from` or later.
   */
  examined(kind: string, from?: Date): { until: Date; findings: Finding[] } | undefined;
  /** The sum over a session's replies from one time to another, both included. */
  replyTokens(sessionId: string, from: Date, to?: Date): number;
  /** The latest event of a session that came through hookscope's own hooks. */
  lastPayload(sessionId: string): EventRow | undefined;
  /** One event that `rows` has shown to be of this kind. */
  event<Kind extends string>(kind: Kind, id: number): EventOf<Kind> | undefined;
}

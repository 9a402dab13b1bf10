import type { HookDefinition, HookProblem } from "./hook";
import type { RunMark, Timings } from "./run";

/** A hook that applies to a project, or was seen running there, with what it has done. */
export interface HookReport {
  /** The same for definitions that share an event and a command, whose runs cannot be told apart. */
  key: string;
  /** Its command line, URL or prompt. Null for runs that the client did not name and several hooks can have made. */
  command: string | null;
  event: string;
  /** Null when it is in no file that hookscope reads, as with `--plugin-dir`. */
  definition: HookDefinition | null;
  problems: HookProblem[];
  /** Those that left a trace. A hook that succeeds silently leaves none, except on Stop. */
  runs: number;
  blocks: number;
  /** Errors, timeouts and answers that were dropped. */
  failures: number;
  timings: Timings | null;
  lastRunAt: Date | null;
  /** The latest failures, newest first. */
  failedRuns: RunMark[];
}

export const SILENT_RUNS =
  "Transcripts omit a hook that succeeds silently, except on Stop, so without the tap a hook may have run more often than is counted.";

export const hookOrders = ["runs", "failures", "medianMs", "p95Ms", "totalMs"] as const;

export type HookOrder = (typeof hookOrders)[number];

/** The largest first. With no order they stay as their files have them. */
export function sortHooks(hooks: readonly HookReport[], order: HookOrder | undefined): HookReport[] {
  const figure = (hook: HookReport) => (order && { ...hook, ...hook.timings }[order]) ?? 0;
  return hooks.toSorted((a, b) => figure(b) - figure(a));
}

/** hookscope's entries, as one row for each file that has them. They come last. */
export function foldOwnHooks(hooks: readonly HookReport[]): HookReport[] {
  const own = hooks.filter(({ definition }) => definition?.ours);
  const folded = [...new Set(own.map(({ definition }) => definition?.file))].flatMap((file) => {
    const entries = own.filter(({ definition }) => definition?.file === file);
    const { size } = new Set(entries.map(({ event }) => event));
    const event = size === 1 ? "1 event" : `${size} events`;
    const problems = entries.flatMap(({ problems }) => problems);
    return entries
      .slice(0, 1)
      .map((first) => ({ ...first, command: "hookscope's recorder", event, problems }));
  });
  return [...hooks.filter(({ definition }) => !definition?.ours), ...folded];
}

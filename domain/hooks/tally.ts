import { sum } from "@/domain/collections";
import type { EffectKind } from "./effect";
import type { HookEntry } from "./hook";
import type { HookTally, RunMark, TallyKey } from "./run";

/** What is kept of a run so that it can be counted and found without its data. */
export interface RunRow extends TallyKey, RunMark {
  durationMs: number | null;
  /** 0 when it was seen to go async. */
  waitedMs: number;
  toolUseId: string | null;
  /** Only the tap knows it. */
  plugin: string | null;
  /** The weightiest of its effects, whether or not another hook overruled it. */
  effect: EffectKind | null;
  contextChars: number;
  contextHash: string | null;
  contextCut: boolean;
  rewriteHash: string | null;
}

/** The parts of an answer that can be searched for, and the figure of a tally that counts each. */
export const answerFigures = { context: "contextChars", cut: "contextCuts", rewrite: "rewrites" } as const;

export type AnswerPart = keyof typeof answerFigures;

type Counted = Pick<RunRow, "at" | "durationMs" | "waitedMs" | "contextChars" | "contextCut" | "rewriteHash">;

/** `runs` are oldest first. */
export function tallyOf(key: TallyKey, runs: readonly [Counted, ...Counted[]]): HookTally {
  const { sessionId, event, hook, via, tool, verdict } = key;
  const times = runs.flatMap(({ durationMs }) => durationMs ?? []);
  const durations: HookTally["durations"] = {};
  for (const ms of times) {
    const rounded = Number(ms.toPrecision(2));
    durations[rounded] = (durations[rounded] ?? 0) + 1;
  }
  return {
    ...{ sessionId, event, hook, via, tool, verdict },
    runs: runs.length,
    totalMs: sum(times),
    waitedMs: sum(runs.map(({ waitedMs }) => waitedMs)),
    worstMs: times.reduce((worst, ms) => Math.max(worst, ms), 0),
    contextChars: sum(runs.map(({ contextChars }) => contextChars)),
    contextCuts: runs.filter(({ contextCut }) => contextCut).length,
    rewrites: runs.filter(({ rewriteHash }) => rewriteHash).length,
    durations,
    firstAt: runs[0].at,
    lastAt: (runs.at(-1) ?? runs[0]).at,
  };
}

/** The tap times an async hook like any other. `behind` are the definitions that can have made the runs. */
export const waitedMsOf = ({ waitedMs }: HookTally, behind: readonly Pick<HookEntry, "async">[]) =>
  behind.length > 0 && behind.every(({ async }) => async) ? 0 : waitedMs;

/** A row of runs that several hooks can have made is no hook of its own, unless there is no other. */
export const countHooks = (rows: readonly { suspects: readonly HookEntry[] }[]) =>
  rows.filter(({ suspects }) => suspects.length === 0).length || rows.length;

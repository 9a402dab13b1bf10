import * as z from "zod";
import { complaintOf, crashLine, hasBrokenDown } from "./complaint";

/** An answer that a hook gave and the client did not act on. */
const droppedSchema = z.object({
  cause: z.enum(["noise", "malformed", "several", "misshapen"]),
  /** Follows "its output has": "text before the JSON". */
  reason: z.string(),
  /** What the hook asked for, where that can still be read: `deny`, `block`, `added context`. */
  decision: z.string().optional(),
  line: z.number().optional(),
  column: z.number().optional(),
  field: z.string().optional(),
});

export type Dropped = z.infer<typeof droppedSchema>;

/** The loops' state files that a hook could see, by their full paths. */
const stateSchema = z.array(z.object({ path: z.string(), iteration: z.number().nullable() }));

export const hookRunSchema = z.object({
  /** Absent where the client does not name the hook. `via` and `tool` then narrow it down. */
  command: z.string().optional(),
  event: z.string(),
  outcome: z.enum(["success", "blocked", "error", "timeout", "cancelled"]).optional(),
  exitCode: z.number().optional(),
  durationMs: z.number().optional(),
  /** What the loop guard added before and after the hook, which `durationMs` leaves out. */
  guardMs: z.number().optional(),
  timeoutMs: z.number().optional(),
  stdout: z.string().optional(),
  stderr: z.string().optional(),
  dropped: droppedSchema.optional(),
  via: z.enum(["async", "http"]).optional(),
  tool: z.string().optional(),
  /** What matchers see of an event that has no tool: `startup`, or a subagent's type. */
  subject: z.string().optional(),
  toolUseId: z.string().optional(),
  /** Parts of the answer, where the client tells of them and not of the output. */
  context: z.string().optional(),
  message: z.string().optional(),
  stopReason: z.string().optional(),
  /** These measure the answer as it was given, and so hold when its text is shortened or withheld. */
  contextChars: z.number().optional(),
  /** The same for each copy of a text. */
  contextHash: z.string().optional(),
  /** The model was given only a preview. */
  contextCut: z.boolean().optional(),
  /** The same for two answers that give a tool the same new input. */
  rewriteHash: z.string().optional(),
  permission: z.enum(["allow", "deny", "ask", "defer"]).optional(),
  /** It answered `continue: false`. */
  halted: z.boolean().optional(),
  /** It printed `{"async":true}`, and the session went on without it. */
  wentAsync: z.boolean().optional(),
  /** The hook's standard input. This and the rest are known only to the tap, whose `at` is when the run ended. */
  input: z.string().optional(),
  /** Whether a secret was taken out of `input`. */
  inputRedacted: z.boolean().optional(),
  /** The texts of which only the beginning was kept. */
  shortened: z.array(z.enum(["input", "stdout", "stderr"])).optional(),
  /** What transcripts call the hook instead of its command. */
  statusMessage: z.string().optional(),
  plugin: z.string().optional(),
  pluginRoot: z.string().optional(),
  cwd: z.string().optional(),
  /** Those of the client's variables that hold no secret. */
  env: z.record(z.string(), z.string()).optional(),
  stateBefore: stateSchema.optional(),
  stateAfter: stateSchema.optional(),
});

export type HookRun = z.infer<typeof hookRunSchema>;

export const faultyVerdicts = ["ignored", "failed", "timeout"] as const;
export const verdicts = ["passed", "answered", "blocked", "cancelled", ...faultyVerdicts] as const;

export type Verdict = (typeof verdicts)[number];

export const isFaulty = (verdict: Verdict) => faultyVerdicts.some((faulty) => faulty === verdict);

export function verdictOf(run: HookRun): Verdict {
  const { outcome = "success", dropped, stdout = "" } = run;
  if (dropped || (run.event === "PermissionRequest" && run.exitCode === 2)) return "ignored";
  const seemsWell = outcome === "success" || (outcome === "blocked" && run.exitCode === 2);
  if (outcome === "error" || (seemsWell && hasBrokenDown(run))) return "failed";
  if (outcome !== "success") return outcome;
  const part = run.context ?? run.message ?? run.permission ?? run.halted;
  return part !== undefined || /^\s*\{\s*["}]/.test(stdout) ? "answered" : "passed";
}

/** One line on a run that went wrong. */
export function describeFailure(run: HookRun): string {
  const { dropped, outcome, timeoutMs, exitCode } = run;
  if (dropped) return `Its output has ${dropped.reason}`;
  if (outcome === "timeout" || outcome === "cancelled")
    return timeoutMs ? `Killed at its limit of ${timeoutMs / 1000} s` : "Killed at its limit";
  const [said] = (crashLine(run) ?? complaintOf(run)).slice(0, 300).split("\n");
  return [exitCode && `Exit ${exitCode}`, said].filter(Boolean).join(": ") || "An error";
}

/** Runs that are counted together. The hook of an unnamed run is "", and only such a run has `via`. */
export interface TallyKey {
  sessionId: string;
  event: string;
  hook: string;
  via: string;
  /** The run's tool or its `subject`. */
  tool: string;
  verdict: Verdict;
}

export interface HookTally extends TallyKey {
  runs: number;
  totalMs: number;
  /** `totalMs` less the runs that were seen to go async. See `waitedMsOf` for those that only settings show. */
  waitedMs: number;
  worstMs: number;
  /** The context that the runs gave the model, at its length before any cut. */
  contextChars: number;
  /** How many runs had their context cut to a preview, and how many rewrote a tool's input. */
  contextCuts: number;
  rewrites: number;
  /** How many runs took each time, in milliseconds to two significant digits. */
  durations: Record<string, number>;
  firstAt: Date;
  lastAt: Date;
}

/** A `hook.run` event, as far as a list or a finding's evidence needs it. */
export interface RunMark {
  id: number;
  at: Date;
  sessionId: string;
  verdict: Verdict;
  durationMs?: number | null;
}

export interface Timings {
  medianMs: number;
  p95Ms: number;
  worstMs: number;
  totalMs: number;
}

/** Null when the client timed none of the runs. */
export function timingsOf(tallies: readonly HookTally[]): Timings | null {
  const counts = new Map<number, number>();
  let [timed, totalMs, worstMs] = [0, 0, 0];
  for (const tally of tallies) {
    totalMs += tally.totalMs;
    worstMs = Math.max(worstMs, tally.worstMs);
    for (const [ms, runs] of Object.entries(tally.durations)) {
      counts.set(Number(ms), (counts.get(Number(ms)) ?? 0) + runs);
      timed += runs;
    }
  }
  const ascending = [...counts].sort(([a], [b]) => a - b);
  function percentile(share: number): number {
    let rank = Math.ceil(share * timed);
    for (const [ms, runs] of ascending) {
      rank -= runs;
      if (rank <= 0) return Math.min(ms, worstMs);
    }
    return worstMs;
  }
  return timed === 0 ? null : { medianMs: percentile(0.5), p95Ms: percentile(0.95), worstMs, totalMs };
}

/** What a scan saw of the script of a hook that has lately gone wrong, by which a finding learns that it is mended. */
export const hookScriptSchema = z.object({
  worktree: z.string(),
  event: z.string(),
  hook: z.string(),
  /** "" when its command names no file. */
  path: z.string(),
  /** The times of the last change to its text, and to anything about it. Null when it is missing. */
  times: z.object({ modified: z.number(), changed: z.number() }).nullable(),
  /** What keeps it from starting. */
  problem: z
    .object({
      summary: z.string(),
      fix: z.object({ label: z.string(), detail: z.string(), command: z.string().optional() }),
    })
    .nullable(),
  /** Whether it seems to write to standard output. */
  prints: z.boolean().nullable().default(null),
  /** A program that it did not find, or a loop's state file that is damaged, and when that was put right. */
  lack: z
    .object({ what: z.string(), damage: z.string().optional(), suppliedAt: z.number().nullable() })
    .nullable()
    .default(null),
});

export type HookScript = z.infer<typeof hookScriptSchema>;

/** How far back a scan looks for hooks that went wrong. */
export const HOOK_MEMORY_MS = 7 * 86_400_000;

/** A hook that costs a session less than this is not slow, however short the session. */
export const SLOW_MS = 5000;

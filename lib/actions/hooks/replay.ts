import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { complaintOf } from "@/domain/hooks/complaint";
import { type HookRun, type Verdict, verdictOf } from "@/domain/hooks/run";
import { shellQuote } from "@/domain/text/shell";
import { runOfResult } from "@/lib/claude/dispatch/answer";
import { type HookEnding, runHook } from "@/lib/claude/dispatch/run-hook";
import { redact } from "@/lib/ingest/redact";
import type { Env } from "@/lib/platform/env";
import { textOf } from "@/lib/platform/files";
import { forecastOf } from "./forecast";
import type { ReplayPlan } from "./plan-replay";

export interface Replay extends HookEnding {
  event: string;
  command: string;
  cwd: string;
  /** What it wrote to its `CLAUDE_ENV_FILE`. */
  exports: string;
  verdict: Verdict;
  /** Follows "Claude Code would". */
  effect: string;
  recorded: { verdict: Verdict; exitCode: number | null; durationMs: number | null } | null;
  differences: string[];
  warnings: string[];
}

/** The events whose hooks the client gives a `CLAUDE_ENV_FILE`. */
const exporting = ["Setup", "SessionStart", "CwdChanged", "FileChanged"];

/** Runs a hook again. Nothing is logged, but whatever the hook does is done for real. */
export async function replay(plan: ReplayPlan, interrupt?: AbortSignal): Promise<Replay> {
  const { event, command, cwd, recorded, warnings } = plan;
  const scratch = mkdtempSync(join(plan.env.TMPDIR ?? tmpdir(), "hookscope-replay-"));
  try {
    const envFile = join(scratch, "env.sh");
    const mayExport = exporting.includes(event) || plan.env.CLAUDE_ENV_FILE !== undefined;
    const env = { ...plan.env, CLAUDE_ENV_FILE: mayExport ? envFile : undefined };
    const ending = await runHook({ ...plan, env }, interrupt);
    const run = asRun(plan, ending);
    return {
      ...{ event, command, cwd, ...ending },
      exports: textOf(envFile) ?? "",
      verdict: verdictOf(run),
      effect: forecastOf(run),
      recorded: recorded ? summaryOf(recorded) : null,
      differences: recorded ? differences(recorded, run) : [],
      warnings,
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const summaryOf = (run: HookRun) => ({
  verdict: verdictOf(run),
  exitCode: run.exitCode ?? null,
  durationMs: run.durationMs ?? null,
});

function asRun({ event, command, isAsync }: ReplayPlan, ending: HookEnding): HookRun {
  const { exitCode, timedOut, stdout, stderr } = ending;
  const run = { event, command, stdout, stderr, via: isAsync ? ("async" as const) : undefined };
  if (timedOut || exitCode === null) return { ...run, outcome: timedOut ? "timeout" : "error" };
  return runOfResult({ ...run, exitCode });
}

const told: Record<Verdict, string> = {
  passed: "passed",
  answered: "answered",
  blocked: "blocked",
  cancelled: "was cancelled",
  ignored: "had its answer dropped",
  failed: "failed",
  timeout: "timed out",
};

/** Only in what the log knows. Of a block by JSON, a transcript keeps the reason and not the output. */
function differences(then: HookRun, now: HookRun): string[] {
  const [before, after] = [verdictOf(then), verdictOf(now)];
  function differs(stream: "stdout" | "stderr", read = (run: HookRun) => run[stream]?.trim() ?? ""): boolean {
    if (then.exitCode === undefined || then[stream] === undefined) return false;
    const text = redact(read(now));
    return then.shortened?.includes(stream) ? !text.startsWith(read(then)) : text !== read(then);
  }
  const hasCodes = then.exitCode !== undefined && now.exitCode !== undefined;
  // Where it drops an answer, the client puts its own complaint in place of standard error.
  const hasOwnStderr = then.input !== undefined || !then.dropped;
  return [
    before !== after && `It ${told[before]} then, and ${told[after]} now.`,
    hasCodes &&
      then.exitCode !== now.exitCode &&
      `The exit code was ${then.exitCode}, and is ${now.exitCode}.`,
    differs("stdout") && "Its output differs.",
    hasOwnStderr && differs("stderr", complaintOf) && "Its standard error differs.",
  ].filter((sentence) => sentence !== false);
}

/** For a person to copy. In the user's own log, the id of a demo's event would be another hook's. */
export const replayCommand = (env: Env, id: number) =>
  `${env.HOOKSCOPE_DEMO ? `HOOKSCOPE_HOME=${shellQuote(env.HOOKSCOPE_HOME ?? "")} ` : ""}hookscope hooks replay ${id}`;

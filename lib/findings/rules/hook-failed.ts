import type { History } from "@/domain/findings/history";
import type { HookProblem } from "@/domain/hooks/hook";
import { complaintOf, type HookRun, mentions, unopenedScript } from "@/domain/hooks/run";
import { baseName, oneLine } from "@/domain/text/format";
import {
  commonDraft,
  consequenceOf,
  type FaultyHook,
  groupByHook,
  type NamedTally,
  severityOf,
  slowOrFaultyTallies,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { isOutdated, passedSilently, ranWell } from "@/lib/findings/analysis/hooks/recovery";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookFailed: Rule = {
  kind: "hook-failed",
  title: "Hook failed",
  severity: "warning",
  alarms: false,
  content: { quotes: "the hook's output" },
  manual: {
    meaning:
      "A hook's script is missing, lacks its run bit or has CRLF line endings; the hook exited with a " +
      "code other than 0 or 2; or an `http` hook has no server. Python and dash exit 2 when their script " +
      "is missing, which blocks and is a failure too. On PreToolUse it is an error, because the tool ran " +
      "unguarded.",
    advice: "Apply the fix that the finding gives for the cause. A hook that means to block must exit 2.",
  },
  find,
};

interface Cause {
  /** Follows "failed: ". */
  text: string;
  fix: HookProblem["fix"];
  /** The program or file that could not be started. */
  unstarted?: string;
}

const NOT_FOUND =
  /([^:\n]+): (?:(?:command |cannot execute: required file )?not found|No such file or directory)|(?:Cannot find module|posix_spawn) '(.+?)'/;

function causeOf(run: HookRun): Cause {
  const { exitCode, via } = run;
  const said = complaintOf(run);
  if (via === "http") {
    const text = /ECONNREFUSED|ENOTFOUND/.test(said)
      ? `no server answered (${oneLine(said, 80)})`
      : oneLine(said, 120);
    return {
      text,
      fix: { label: "Start its server", detail: "Or correct the hook's URL, or remove the hook." },
    };
  }
  if (/(?:\r|\\r|\^M)['’]?: (?:bad interpreter|No such file|not found|command not found)/.test(said)) {
    const detail = "Convert the script to LF, as `perl -pi -e 's/\\r$//' FILE` does.";
    return {
      text: "its script has Windows line endings (CRLF)",
      unstarted: "",
      fix: { label: "Convert it to LF", detail },
    };
  }
  const [, denied] = (exitCode === 126 && /([^:\n]+): Permission denied/.exec(said)) || [];
  if (denied) {
    const unstarted = denied.trim();
    const fix = { label: "Set its run bit", detail: `Run chmod +x on ${unstarted}.` };
    return { text: `${unstarted} is not executable (permission denied)`, unstarted, fix };
  }
  const [, program, module] = NOT_FOUND.exec(said) ?? [];
  const unstarted = unopenedScript(run) ?? module ?? (exitCode === 127 ? program?.trim() : undefined);
  if (unstarted) {
    const detail =
      "Or correct the path: hooks run in the session's current folder, so begin it with $CLAUDE_PROJECT_DIR.";
    return {
      text: `${unstarted} was not found`,
      unstarted,
      fix: { label: `Put ${baseName(unstarted)} in place`, detail },
    };
  }
  return {
    text: `${exitCode ? `it exited ${exitCode}` : "it ended in an error"}${said ? ` and said “${oneLine(said, 120)}”` : " and said nothing"}`,
    fix: {
      label: "Mend the hook",
      detail: "If it means to block, it must exit 2: every other code lets the session go on.",
    },
  };
}

/** The shell says "not found" of a script with CRLF as well, so a look at the file is the better witness. */
function explain({ last, script, project }: FaultyHook): Cause & { isMended: boolean } {
  const cause = causeOf(last.data);
  const isItsScript =
    script && cause.unstarted !== undefined && mentions(cause.unstarted || script.path, script.path);
  if (!isItsScript) return { ...cause, isMended: false };
  const { problem, times } = script;
  return problem
    ? {
        text: problem.summary.replaceAll(`${project}/`, "").replace(/\.$/, ""),
        fix: problem.fix,
        isMended: false,
      }
    : { ...cause, isMended: (times?.changed ?? 0) > +last.at };
}

/** How long after a loop is cancelled its hook may still be in the middle of a rewrite. */
const REWRITE_MS = 60_000;

/** Cancelling a loop takes away the file that its hook is rewriting. That failure is our own doing. */
function isOurDoing(history: History, { tally }: NamedTally): boolean {
  const stopped = history.loops.filter(
    ({ endReason }) => endReason === "cancelled" || endReason === "isolated",
  );
  if (tally.event !== "Stop" || tally.runs > stopped.length) return false;
  return history.hookRuns([tally], tally.runs).every(({ id, at }) => {
    const stderr = history.event("hook.run", id)?.data.stderr ?? "";
    return stopped.some(
      ({ endedAt, path }) => endedAt && Math.abs(+at - +endedAt) < REWRITE_MS && mentions(stderr, path),
    );
  });
}

function find(history: History): Draft[] {
  const failures = slowOrFaultyTallies(history).filter(
    (named) => named.verdict === "failed" && !isOurDoing(history, named),
  );
  return groupByHook(history, failures).map((faulty) => {
    const { last } = faulty;
    const { text, fix, isMended } = explain(faulty);
    const consequence =
      last.data.outcome === "blocked"
        ? "Its interpreter exits 2 for that, which Claude Code takes for a refusal: it blocks every time."
        : consequenceOf(faulty);
    const isOver =
      isMended ||
      isOutdated(history, faulty) ||
      ranWell(history, faulty, ["passed", "answered", "blocked"]) ||
      passedSilently(history, faulty);
    return {
      ...commonDraft(faulty, {
        "Exit code": last.data.via === "http" ? undefined : last.data.exitCode?.toString(),
        "Standard error": complaintOf(last.data),
      }),
      open: !isOver,
      severity: severityOf(faulty),
      summary: `${subjectOf(faulty)} failed: ${text}. ${consequence}`,
      story: [{ text: `The hook failed: ${text}. ${consequence}`, event: last }],
      fixes: isOver ? [] : [{ action: "manual", ...fix, detail: fix.detail + whereOf(faulty) }],
    };
  });
}

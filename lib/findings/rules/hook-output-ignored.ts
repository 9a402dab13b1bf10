import type { History } from "@/domain/findings/history";
import { complaintOf, mayPrint } from "@/domain/hooks/complaint";
import type { Dropped, HookRun, RunMark } from "@/domain/hooks/run";
import { oneLine } from "@/domain/text/format";
import { hasTool, traitsOf } from "@/lib/claude/dispatch/events";
import { adviceFor, type Remedy } from "@/lib/findings/analysis/hooks/advice";
import {
  affectedByRuns,
  commonDraft,
  consequenceOf,
  type FaultyHook,
  groupByHook,
  namedTallies,
  RUNS_CITED,
  severityOf,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { hasChanged, hasPassed } from "@/lib/findings/analysis/hooks/recovery";
import { failingGuardNotice } from "@/lib/findings/analysis/notices";
import type { Draft, Rule } from "@/lib/findings/rule";

export const hookOutputIgnored: Rule = {
  kind: "hook-output-ignored",
  title: "Hook output ignored",
  severity: "warning",
  alarms: false,
  content: { quotes: "the hook's output and its exact fault" },
  manual: {
    meaning:
      "A hook answered and Claude Code dropped the answer. There is text around the JSON (often from a " +
      "shell profile), the JSON is malformed, there are two documents, or a field is wrong, such as " +
      "`hookSpecificOutput` with no `hookEventName`. On PreToolUse it is an error, unless the answer was " +
      "to allow. Exit 2 loses a reason that is on standard output. On PermissionRequest it denies nothing, " +
      "which only the tap sees.",
    advice: "Print one JSON object, built with an encoder, and send all other text to standard error.",
  },
  find,
  // A block that has lost its reason still blocks, and a lost grant lets nothing through.
  notice: failingGuardNotice((run) => run.outcome !== "blocked" && !isGrant(run.dropped?.decision)),
  affected(history, since) {
    const recent = (verdict: "ignored" | "blocked") =>
      history.hookTallies({ verdicts: [verdict], from: since });
    const blocks = history.hookRuns(recent("blocked"), RUNS_CITED).filter(({ at }) => at >= since);
    return affectedByRuns(history, since, recent("ignored").length + unexplained(history, blocks).length > 0);
  },
};

const remedies: Record<Dropped["cause"], Remedy> = {
  noise: {
    label: "Print nothing but the JSON",
    detail:
      "Send other text to standard error with >&2. If a shell profile prints it, let it do so only in an interactive shell.",
  },
  malformed: {
    label: "Build the JSON with an encoder",
    detail: "jq -n --arg, JSON.stringify and json.dumps escape the quotes and line breaks that break it.",
  },
  several: { label: "Print one JSON object", detail: "Merge the answers, or exit after the first." },
  misshapen: {
    label: "Correct the answer's fields",
    detail:
      'What belongs to one event goes inside "hookSpecificOutput", beside a "hookEventName" that names it.',
  },
};

/** What was lost of an answer. */
interface Loss {
  /** Follows the hook's name. */
  text: string;
  remedy: Remedy;
  severity: "error" | "warning";
}

function find(history: History): Draft[] {
  const hooksThat = (verdict: "ignored" | "blocked") =>
    groupByHook(history, namedTallies(history, { verdicts: [verdict] }));
  return [
    ...hooksThat("ignored").map((faulty) =>
      describe(history, faulty, lostAnswer(faulty), hasPassed(history, faulty)),
    ),
    ...hooksThat("blocked").flatMap((blocker) => {
      const faulty = narrowToUnexplained(history, blocker);
      if (!faulty) return [];
      // A Stop hook lets the next Stop through in any case, so there only a block with a reason shows anything.
      const isWell = hasTool(faulty.tally.event)
        ? hasPassed(history, faulty)
        : blocker.last.id !== faulty.last.id;
      return { ...describe(history, faulty, lostReason(faulty), isWell), count: faulty.runs.length };
    }),
  ];
}

function describe(history: History, faulty: FaultyHook, loss: Loss, isWell: boolean): Draft {
  const { text, remedy, severity } = loss;
  const { last, definition } = faulty;
  const isOver = isWell || hasChanged(history, faulty);
  return {
    ...commonDraft([faulty], { Dropped: last.data.dropped?.decision, "Standard output": last.data.stdout }),
    open: !isOver,
    severity,
    summary: `${subjectOf(faulty)} ${text}`,
    story: [{ text: `The hook ${text}`, event: last }],
    fixes: isOver ? [] : adviceFor(definition, { ...remedy, detail: remedy.detail + whereOf(faulty) }),
  };
}

const lostRefusal: Loss = {
  text: "exited 2, which Claude Code does not honour on that event, so nothing was denied. The usual permission rules applied.",
  remedy: {
    label: "Deny with JSON",
    detail:
      'Print {"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"…"}}} and exit 0, or move the hook to PreToolUse.',
  },
  severity: "error",
};

const isGrant = (decision?: string) => decision === "allow" || decision === "approve";

function lostAnswer(faulty: FaultyHook): Loss {
  const { dropped, event, exitCode } = faulty.last.data;
  if (!dropped || (event === "PermissionRequest" && exitCode === 2)) return lostRefusal;
  const { cause, reason, decision, line, column } = dropped;
  const why =
    cause === "malformed"
      ? `the JSON is malformed, as its output has ${reason} at line ${line}, column ${column}`
      : `its output has ${reason}`;
  const wasGrant = isGrant(decision);
  const consequence = wasGrant ? "The usual permission rules applied." : consequenceOf(faulty);
  return {
    text: `${decision ? `answered “${decision}”` : "answered"}, and Claude Code dropped that: ${why}. ${consequence}`,
    remedy: remedies[cause],
    severity: wasGrant ? "warning" : severityOf(faulty),
  };
}

/** A run that was seen with no standard error at all, as in a Stop's summary, may have had some. */
const gaveNoReason = (run: HookRun) =>
  run.exitCode === 2 && run.stderr !== undefined && !complaintOf(run) && run.via !== "async";

const unexplained = (history: History, blocks: readonly RunMark[]) =>
  blocks.filter(({ id }) => {
    const run = history.event("hook.run", id)?.data;
    return run && gaveNoReason(run) && traitsOf(run.event)?.blockTo;
  });

/** A transcript leaves out what a blocking hook printed, so its script has to show that it prints at all. */
function narrowToUnexplained(history: History, blocker: FaultyHook): FaultyHook | undefined {
  const runs = unexplained(history, blocker.runs);
  const last = history.event("hook.run", runs.at(-1)?.id ?? 0);
  const printed = last?.data.stdout?.trim() ?? blocker.script?.prints ?? mayPrint(blocker.command);
  if (!last || !printed) return undefined;
  const tallies = blocker.tallies
    .filter(({ sessionId }) => runs.some((run) => run.sessionId === sessionId))
    .map((tally) => ({ ...tally, lastAt: new Date(Math.min(+tally.lastAt, +last.at)) }));
  return { ...blocker, identity: `reason ${blocker.identity}`, tallies, runs, last };
}

function lostReason({ last: { data } }: FaultyHook): Loss {
  const reader = traitsOf(data.event)?.blockTo === "model" ? "The model" : "The user";
  const printed = data.stdout ? `“${oneLine(data.stdout, 120)}”` : "whatever it printed";
  return {
    text: `blocked with exit 2, and Claude Code dropped ${printed} on standard output. ${reader} was told “No stderr output” instead of a reason.`,
    remedy: {
      label: "Print the reason to standard error",
      detail:
        "After exit 2 only standard error (stderr) is read: add >&2 in a shell, or use console.error or file=sys.stderr.",
    },
    severity: "warning",
  };
}

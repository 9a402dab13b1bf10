import { groupBy, unique } from "@/domain/collections";
import type { Fix } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import { complaintOf, mentions } from "@/domain/hooks/complaint";
import { formatList, plural } from "@/domain/text/format";
import { adviceFor, isAnothers, switchOff } from "@/lib/findings/analysis/hooks/advice";
import { type Cause, causeOf } from "@/lib/findings/analysis/hooks/causes";
import {
  affectedByRuns,
  commonDraft,
  consequenceOf,
  type FaultyHook,
  groupByHook,
  isGuard,
  type NamedTally,
  namedTallies,
  nameOf,
  severityOf,
  subjectOf,
  whereOf,
} from "@/lib/findings/analysis/hooks/failures";
import { hasChanged, hasPassed } from "@/lib/findings/analysis/hooks/recovery";
import { failingGuardNotice } from "@/lib/findings/analysis/notices";
import type { Draft, Rule } from "@/lib/findings/rule";

const verdicts = ["failed"] as const;

export const hookFailed: Rule = {
  kind: "hook-failed",
  title: "Hook failed",
  severity: "warning",
  alarms: false,
  content: { quotes: "the hook's output, and only where its exit code shows the failure" },
  manual: {
    meaning:
      "A hook's script is missing, lacks its run bit or has CRLF line endings; the hook crashed, or exited " +
      "with a code other than 0 or 2; or an `http` hook has no server. A missing program or module is a " +
      "failure even at exit 0, and a missing script or a syntax error even at exit 2, which blocks. Hooks " +
      "with one cause share a finding. On PreToolUse it is an error, because the tool ran unguarded.",
    advice: "Apply the fix that the finding gives for the cause. A hook that means to block must exit 2.",
  },
  find,
  notice: failingGuardNotice(),
  affected: (history, since) =>
    affectedByRuns(history, since, history.hookTallies({ verdicts, from: since }).length > 0),
};

interface Failure extends FaultyHook {
  cause: Cause;
  open: boolean;
}

function find(history: History): Draft[] {
  const tallies = namedTallies(history, { verdicts }).filter((named) => !isOurDoing(history, named));
  const failures = groupByHook(history, tallies).map((faulty): Failure => {
    const cause = causeOf(faulty, history.settings().at(-1)?.home);
    const isOver = cause.isMended || hasChanged(history, faulty) || hasPassed(history, faulty, cause);
    return { ...faulty, cause, open: !isOver };
  });
  return Array.from(groupBy(failures, ({ cause, identity }) => cause.shared ?? identity).values(), describe);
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

const HOOKS_NAMED = 3;

/** It tells of the hooks that still fail, and a guard speaks for them. */
function describe(all: [Failure, ...Failure[]]): Draft {
  const open = all.filter((failure) => failure.open);
  const told = open.length > 0 ? open : all;
  const chief = told.find(isGuard) ?? told[0] ?? all[0];
  const { last, cause } = chief;
  const names = unique(told.map((failure) => `\`${nameOf(failure)}\``));
  const rest = names.length - HOOKS_NAMED;
  const list = formatList(rest > 0 ? [...names.slice(0, HOOKS_NAMED), `${rest} more`] : names);
  const subject = told.length > 1 ? `${plural(told.length, "hook")} (${list})` : subjectOf(chief);
  const what = `failed: ${cause.text}. ${outcomeOf(chief)}`;
  return {
    ...commonDraft(all, {
      "Exit code": last.data.via === "http" ? undefined : last.data.exitCode?.toString(),
      "Standard error": complaintOf(last.data),
      Hooks: all.length > 1 ? all.map((one) => `${one.tally.event}: ${nameOf(one)}`).join("\n") : undefined,
    }),
    open: open.length > 0,
    severity: severityOf(chief),
    summary: `${subject} ${what}`,
    story: [{ text: `${subjectOf(chief)} ${what}`, event: last }],
    fixes: open.length > 0 ? fixesFor(chief, open) : [],
  };
}

function outcomeOf(failure: Failure): string {
  const { outcome, exitCode, via } = failure.last.data;
  if (outcome === "blocked")
    return "Its interpreter exits 2 for that, which Claude Code takes for a refusal: it blocks every time.";
  const isHidden = exitCode === 0 && outcome === "success" && !via;
  return `${isHidden ? "It exited 0, which counts as a pass. " : ""}${consequenceOf(failure)}`;
}

function fixesFor(chief: Failure, open: readonly Failure[]): Fix[] {
  const { remedy, isLocal } = chief.cause;
  if (!isLocal) {
    const where = open.length === 1 ? whereOf(chief) : "";
    return adviceFor(chief.definition, { ...remedy, detail: remedy.detail + where });
  }
  const plugins = open.flatMap(({ definition }) =>
    definition?.plugin && isAnothers(definition) ? definition.plugin.name : [],
  );
  return [{ action: "manual", ...remedy }, ...unique(plugins).map(switchOff)];
}

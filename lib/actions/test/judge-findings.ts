import type { Finding } from "@/domain/findings/finding";
import { commandOfHook } from "@/domain/hooks/hook";
import { SLOW_MS } from "@/domain/hooks/run";
import type { Bench } from "./bench";
import type { Tried } from "./judge-hooks";
import { describeFix, type TestResult } from "./result";

/** The hooks that a finding is about. */
export const hooksBehind = ({ hook: command, evidence }: Finding, tried: readonly Tried[]): Tried[] => {
  const cited = tried.filter(({ runs }) => runs.some(({ id }) => id !== null && evidence.includes(id)));
  return cited.length > 0 ? cited : tried.filter(({ hook }) => commandOfHook(hook) === command);
};

/** Why a finding says nothing about the hooks, if the test itself brought it about. */
export function excuseFor(bench: Bench, finding: Finding, tried: readonly Tried[]): string | undefined {
  const { kind, summary, sessionIds, evidence } = finding;
  const purposes = bench.sessions.flatMap(({ id, purpose }) => (sessionIds.includes(id) ? purpose : []));
  const culprits = hooksBehind(finding, tried);
  const isFlawOfLoop = /counter stands still|`active` is false|is no session's/.test(summary);

  if (kind === "file-race" || kind === "git-clash") return "The calls were the test's own.";
  if (kind === "loop-stalled") return "The test cut the loop off.";
  if (kind === "loop-stranded" && !isFlawOfLoop) return "The test ended the loop's session.";
  if (kind === "loop-overwritten") return "The test ran one command after another.";
  if (kind === "loop-runaway" && !isFlawOfLoop && /no limit/.test(summary))
    return "The test gave the command no limit.";
  if (kind === "context-flood" && !purposes.includes("firing")) return "The test sent prompt after prompt.";
  const isAlwaysSlow = ({ runs }: Tried) => runs.every(({ data }) => (data.durationMs ?? 0) >= SLOW_MS);
  if (kind === "hook-slow" && !culprits.some(isAlwaysSlow))
    return "The scripted model takes no time, so any hook has a large share of it.";

  if (!["hook-failed", "hook-timeout", "hook-slow", "loop-runaway"].includes(kind)) return undefined;
  const lacks = culprits.map(({ runs }) => {
    const cited = runs.filter(({ id }) => id !== null && evidence.includes(id));
    return (cited.length > 0 ? cited : runs).at(-1)?.lack;
  });
  if (lacks.length > 0 && lacks.every(Boolean)) return `In the throwaway world the hook lacks ${lacks[0]}.`;
}

export function judgeFinding({ kind, summary, fixes }: Finding): TestResult {
  // The other fixes are buttons for sessions that are gone.
  const details = fixes.filter(({ action }) => action === "manual").map(describeFix);
  return { check: "findings", name: kind, status: "failed", summary, details };
}

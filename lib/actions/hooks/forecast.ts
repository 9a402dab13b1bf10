import { unique } from "@/domain/collections";
import { unopenedScript } from "@/domain/hooks/complaint";
import type { Effect } from "@/domain/hooks/effect";
import type { HookRun } from "@/domain/hooks/run";
import { formatList } from "@/domain/text/format";
import { effectsOf } from "@/lib/claude/dispatch/effects";

const refusals: Record<string, string> = {
  PreToolUse: "deny the tool call",
  PermissionRequest: "deny the permission",
  UserPromptSubmit: "refuse the prompt",
  Stop: "keep the session from stopping",
  SubagentStop: "keep the subagent from stopping",
  PostToolUse: "let the finished call stand",
  PostToolUseFailure: "let the failed call stand",
};

function stepsOf({ kind, to, text, cut, output }: Effect, run: HookRun): string[] {
  const preview = cut ? "a preview of " : "";
  switch (kind) {
    case "halted":
      return ["end the turn"];
    case "denied":
    case "blocked":
      return [refusals[run.event] ?? "take it as a block", ...(to ? [`give the ${to} the reason`] : [])];
    case "asked":
      return ["ask the user for permission"];
    case "deferred":
      return ["defer the call"];
    case "allowed":
      return ["let the call run without asking"];
    case "rewrote":
      return [`use the changed ${output === undefined ? "input" : "output"}`];
    case "context":
      return [`add ${preview}its text to the model's context`];
    case "message":
      return [`show the user ${preview}its message`];
    case "failed":
      return [run.outcome === "timeout" ? "kill it at its limit" : "note an error that blocks nothing"];
    case "dropped":
      return [
        run.dropped
          ? `drop its answer, since its output has ${run.dropped.reason}`
          : `pass over part of its answer (${text})`,
      ];
  }
}

/** A run's effects, in words that follow "Claude Code would". */
export function forecastOf(run: HookRun): string {
  if (run.via === "async") return "not wait for it, since it is async, so it can block nothing";
  const effects = effectsOf(run);
  const steps = unique(effects.flatMap((effect) => stepsOf(effect, run)));
  const cause = unopenedScript(run) ? " (its script is missing, and that too is exit 2)" : "";
  if (effects.some(({ kind }) => ["halted", "denied", "blocked", "asked", "deferred"].includes(kind)))
    return formatList(steps) + cause;
  const isUnguarded =
    run.event === "PreToolUse" && effects.some(({ kind }) => kind === "failed" || kind === "dropped");
  const goOn = isUnguarded ? "run the tool all the same" : "go on";
  return steps.length > 0 ? `${steps.join(", ")}, and ${goOn}` : goOn;
}

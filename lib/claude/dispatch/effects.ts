import { CONTEXT_LIMIT, type Effect } from "@/domain/hooks/effect";
import { describeFailure, type HookRun } from "@/domain/hooks/run";
import { isObject, parseJson } from "@/domain/text/json";
import { traitsOf } from "./events";

const objectOr = (value: unknown) => (isObject(value) ? value : {});
const textIn = (value: unknown) => (typeof value === "string" && value ? value : undefined);

/** What one run's answer does, if no other hook answers. */
export function effectsOf(run: HookRun, _clientVersion?: string): Effect[] {
  const { event, outcome, dropped, exitCode, stdout = "", stderr = "" } = run;
  if (dropped) return [{ kind: "dropped", text: describeFailure(run) }];
  if (outcome === "error" || outcome === "timeout") return [{ kind: "failed", text: describeFailure(run) }];

  const { blockTo, context: takes } = traitsOf(event) ?? {};
  const { value } = parseJson(stdout);
  const answer = objectOr(value);
  const specific = objectOr(answer.hookSpecificOutput);
  const effects: Effect[] = [];
  if (answer.continue === false)
    effects.push({ kind: "halted", text: textIn(answer.stopReason), to: "user" });
  if (outcome === "blocked") {
    const reason = specific.permissionDecisionReason ?? answer.reason ?? stdout;
    const kind = event === "PreToolUse" || event === "PermissionRequest" ? "denied" : "blocked";
    effects.push({ kind, text: textIn(exitCode === 2 ? stderr.trim() : reason), to: blockTo });
  }
  if (specific.permissionDecision === "allow") effects.push({ kind: "allowed" });
  if (specific.permissionDecision === "ask") effects.push({ kind: "asked" });
  if (isObject(specific.updatedInput)) effects.push({ kind: "rewrote", input: specific.updatedInput });
  const text = textIn(isObject(value) || takes !== "text" ? specific.additionalContext : stdout.trim());
  if (text && takes)
    effects.push({
      kind: "context",
      text,
      to: "model",
      chars: text.length,
      cut: text.length > CONTEXT_LIMIT,
    });
  if (answer.systemMessage) effects.push({ kind: "message", text: textIn(answer.systemMessage), to: "user" });
  return effects;
}

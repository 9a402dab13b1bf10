import { type HookRun, unopenedScript } from "@/domain/hooks/run";
import { isObject, parseJson } from "@/domain/text/json";
import { decisionIn } from "./answer";

const refusals: Record<string, string> = {
  PreToolUse: "deny the tool call, and give the model the reason",
  PermissionRequest: "deny the permission",
  UserPromptSubmit: "refuse the prompt, and show the user the reason",
  Stop: "keep the session from stopping, and give the model the reason",
  SubagentStop: "keep the subagent from stopping, and give it the reason",
  PostToolUse: "give the model the reason; the tool has already run",
  PostToolUseFailure: "give the model the reason; the tool has already failed",
};

const unblockable = ["SessionStart", "SessionEnd", "Setup", "Notification", "SubagentStart", "PostCompact"];

const obeyed: Record<string, string> = {
  allow: "let the call run without asking",
  approve: "go on, with the hook's approval",
  ask: "ask the user for permission",
  defer: "defer the call",
  "changed input": "go on with the changed input",
  "added context": "add the context for the model, and go on",
  message: "show the user the message, and go on",
};

/** What the client does about a run. It follows "Claude Code would". */
export function effectOf(run: HookRun): string {
  const { event, outcome, dropped, exitCode, via, stdout = "" } = run;
  const goOn = event === "PreToolUse" ? "run the tool all the same" : "go on";
  if (via === "async") return "not wait for it, since it is async, so it can block nothing";
  if (outcome === "timeout") return `kill it at its limit, and ${goOn}`;
  if (dropped) return `drop its answer, since its output has ${dropped.reason}, and ${goOn}`;
  if (outcome === "error") return `note an error that blocks nothing, and ${goOn}`;

  const { value: answer } = parseJson(stdout);
  if (exitCode !== 2 && isObject(answer) && answer.continue === false)
    return "end the turn, whatever other hooks answer";
  if (outcome === "blocked") {
    if (unblockable.includes(event)) return `go on, since a hook cannot block ${event}`;
    const cause = unopenedScript(run) ? " (its script is missing, and that too is exit 2)" : "";
    return (refusals[event] ?? "take it as a block") + cause;
  }
  if (isObject(answer)) return obeyed[decisionIn(stdout) ?? ""] ?? "accept its answer, and go on";
  const isContext = stdout.trim() && (event === "SessionStart" || event === "UserPromptSubmit");
  return isContext ? "add its output to the model's context, and go on" : "go on";
}

import { CONTEXT_LIMIT, type Effect } from "@/domain/hooks/effect";
import { describeFailure, type HookRun } from "@/domain/hooks/run";
import { featuresOf, type Has } from "./client";
import { traitsOf } from "./events";
import { isBrokenJson, type Said, saidBy } from "./said";

const permissions = { allow: "allowed", ask: "asked", defer: "deferred" } as const;

/** The client's own words for a block that gives no reason. */
const NO_REASON = { exit: "No stderr output", json: "Blocked by hook" };

/** What one run's answer does, if no other hook answers. */
export function effectsOf(run: HookRun, clientVersion?: string | null): Effect[] {
  const { event, outcome, dropped, via, stdout = "" } = run;
  const has = featuresOf(clientVersion);
  const loss: Effect[] = dropped ? [{ kind: "dropped", text: describeFailure(run) }] : [];
  if (outcome === "cancelled") return [];
  if (outcome === "error" || outcome === "timeout") {
    const isShown = outcome === "error" && !traitsOf(event)?.mute && !isBrokenJson(stdout, has);
    return dropped
      ? loss
      : [{ kind: "failed", text: describeFailure(run), to: isShown ? "user" : undefined }];
  }

  const said = saidBy(run, has);
  // Nobody waits for an async hook, so it decides nothing, and only its JSON is passed on later.
  if (via === "async") return [...loss, ...words(run, { ...said, plain: undefined }, has)];
  return [...loss, ...refusal(run, said, has), ...steering(run, said), ...words(run, said, has)];
}

function refusal({ event, stderr }: HookRun, { block, permission, plain }: Said, has: Has): Effect[] {
  if (!block) return [];
  const { reason, byExit } = block;
  const text = reason ?? (byExit ? NO_REASON.exit : NO_REASON.json);
  if (event === "PermissionRequest") {
    if (permission === "deny" || (!byExit && stderr === undefined))
      return [{ kind: "denied", text: reason, to: "model" }];
    const way = byExit ? "Exit 2" : '"decision": "block"';
    return [{ kind: "dropped", text: `${way} denies nothing on ${event}: only "behavior": "deny" does` }];
  }

  const { blockTo, notice } = traitsOf(event) ?? { blockTo: "nobody" };
  if (!blockTo || (event === "PreCompact" && !has("compaction-blocks"))) {
    const lost: Effect = { kind: "dropped", text: `A hook cannot block ${event}` };
    if (notice && has("block-notices")) return [lost, { kind: "message", text, to: "user" }];
    const leaks = event === "SessionStart" && !byExit;
    return leaks ? [lost, { kind: "context", text, to: "model", chars: text.length }] : [lost];
  }

  const kind = event === "PreToolUse" ? "denied" : "blocked";
  const effects: Effect[] = [{ kind, text, to: blockTo === "nobody" ? undefined : blockTo }];
  if (byExit && plain && !reason)
    effects.push({
      kind: "dropped",
      text: "Its reason is on standard output, and exit 2 passes on only standard error",
    });
  return effects;
}

function steering({ event, rewriteHash }: HookRun, said: Said): Effect[] {
  const { halt, permission, permissionReason, input, output, block } = said;
  const effects: Effect[] = [];
  if (halt && traitsOf(event)?.halts) effects.push({ kind: "halted", text: halt.reason, to: "user" });
  if (permission && permission !== "deny")
    effects.push({
      kind: permissions[permission],
      text: permissionReason,
      to: permission === "ask" ? "user" : undefined,
    });
  const isDenied = permission === "deny" || (event === "PreToolUse" && block && !block.byExit);
  if ((input || rewriteHash) && !isDenied) effects.push({ kind: "rewrote", input });
  if (output !== undefined) effects.push({ kind: "rewrote", output });
  return effects;
}

function words(run: HookRun, { context, message, plain, block }: Said, has: Has): Effect[] {
  const { context: takes, mute } = traitsOf(run.event) ?? {};
  const cuts = has("context-cuts") || run.event === "UserPromptSubmit";
  const sized = (text: string | undefined, chars = text?.length ?? 0, cut?: boolean) => ({
    text,
    chars,
    cut: cut ?? (cuts && chars > CONTEXT_LIMIT),
  });
  const effects: Effect[] = [];
  const text = context ?? (takes === "text" && !block ? plain : undefined);
  if ((takes && text) || run.contextChars)
    effects.push({ kind: "context", to: "model", ...sized(text, run.contextChars, run.contextCut) });
  else if (text) effects.push({ kind: "dropped", text: `${run.event} takes no "additionalContext"` });
  if (message && !mute) effects.push({ kind: "message", to: "user", ...sized(message) });
  return effects;
}

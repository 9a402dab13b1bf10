import type { HookDefinition, HookProblem, Off } from "@/domain/hooks/hook";
import type { NeverFires } from "@/domain/hooks/selection";
import { formatList } from "@/domain/text/format";
import { whyMissesTools, whyNeverFires } from "@/lib/claude/dispatch/never-fires";

/** Why a hook never runs, where that cannot be what its author wants. One that is switched off is no problem. */
export function neverFiresProblem(
  hook: HookDefinition,
  clientVersion?: string | null,
): HookProblem | undefined {
  if (hook.ours) return undefined;
  if (hook.off) return placeProblem(hook.off);
  const why = whyNeverFires(hook, clientVersion ?? undefined);
  return why && { code: "never-fires", summary: why.reason, fix: correctionOf(why, hook) };
}

/** Why a hook that does run is left out for some of the tools that its matcher names. */
export function missedToolsProblem(
  hook: HookDefinition,
  clientVersion?: string | null,
): HookProblem | undefined {
  const why = hook.ours || hook.off ? undefined : whyMissesTools(hook, clientVersion);
  return (
    why && {
      code: "misses-tools",
      summary: `${why.reason} So it never runs for ${formatList(why.tools)}.`,
      fix: { label: "Correct its matcher", detail: `Write "matcher": ${JSON.stringify(why.meant)}.` },
    }
  );
}

function placeProblem({
  cause,
  reason,
  belongsIn = "the plugin's hooks/hooks.json",
}: Off): HookProblem | undefined {
  const summary = `${reason.replace(/^[a-z]+(?= )/, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`;
  if (cause === "misplaced") {
    const fix = { label: "Move the hooks", detail: `They belong under "hooks" in ${belongsIn}.` };
    return { code: "never-fires", summary, fix };
  }
  if (cause !== "other-folder") return undefined;
  const detail = `Or copy the hooks to ${belongsIn}.`;
  return {
    code: "never-fires",
    summary,
    fix: { label: "Start Claude Code in the folder that has them", detail },
  };
}

function correctionOf(
  { cause, corrected, meant, belongsOn }: NeverFires,
  { event }: HookDefinition,
): HookProblem["fix"] {
  if (belongsOn)
    return { label: `Move the hook to ${belongsOn}`, detail: "Its matcher is one for that event." };
  if (cause === "if" && meant?.condition === null) {
    const detail = `To run on only some ${event} events, the hook must test its standard input itself.`;
    return { label: 'Remove its "if"', detail };
  }
  const label = `Correct its ${cause === "if" ? '"if"' : cause}`;
  return { label, detail: corrected ? `Write ${corrected}.` : advice[cause] };
}

const advice: Record<NeverFires["cause"], string> = {
  matcher: 'A matcher is a list of exact names, such as "Edit|Write", or a regular expression.',
  if: 'An "if" is one permission rule, such as "Bash(git *)".',
  event: "Use one of the events that /hooks lists in Claude Code.",
  type: 'A hook with "type": "command" runs on every event.',
};

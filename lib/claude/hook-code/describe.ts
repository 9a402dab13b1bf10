import type { Misread } from "@/domain/hooks/code";
import type { HookProblem } from "@/domain/hooks/hook";
import { formatList } from "@/domain/text/format";
import { ENV_FILE_EVENTS, hasField, rootOf } from "./supplied";

type Fix = HookProblem["fix"];

/** Where to go for what an event lacks. */
const homes: Record<string, string> = {
  tool_name: "PreToolUse or PostToolUse",
  tool_input: "PreToolUse or PostToolUse",
  tool_response: "PostToolUse",
  prompt: "UserPromptSubmit",
  message: "Notification",
  last_assistant_message: "Stop",
};

/** `clause` follows the hook's name. */
export function describeMisread(event: string, misread: Misread): { clause: string; fix: Fix } {
  const { kind, name, meant, script } = misread;
  const reads = `reads ${name}${script ? ` (${script.path}:${script.line})` : ""}`;
  if (!meant) return describeScoped(event, name, reads);

  const lacks = {
    variable: "which Claude Code never sets",
    argument: "but Claude Code passes a hook no arguments",
    placeholder: "a placeholder that Claude Code never fills in",
    field: `which the payload of ${event} never has`,
  }[kind];
  const clause = `${reads}, ${lacks}.`;
  if (!hasField(event, meant)) {
    const detail = `${event} has no ${rootOf(meant)}. Read .${meant} from standard input there, or look it up in the file that .transcript_path names.`;
    return { clause, fix: { label: `Move the hook to ${homes[rootOf(meant)]}`, detail } };
  }
  if (kind === "field")
    return { clause, fix: { label: `Read .${meant} instead`, detail: `Replace ${name} with it.` } };
  const detail = `The payload is JSON on standard input. In place of ${name}, use ${snippetFor(meant, script?.path)}`;
  return { clause, fix: { label: `Read .${meant} from standard input`, detail } };
}

function snippetFor(field: string, script = ""): string {
  if (script.endsWith(".py")) return `json.load(sys.stdin)["${field.replace(".", '"]["')}"]`;
  if (/\.[cm]?[jt]s$/.test(script)) return `JSON.parse(fs.readFileSync(0, "utf8")).${field}`;
  return `"$(jq -r .${field})". It can be read once, so for several fields keep it: input=$(cat)`;
}

/** A variable that other hooks are given. */
function describeScoped(event: string, name: string, reads: string): { clause: string; fix: Fix } {
  if (name === "$CLAUDE_ENV_FILE") {
    const detail = `Only hooks on ${formatList(ENV_FILE_EVENTS)} can export variables.`;
    return {
      clause: `${reads}, which Claude Code does not set on ${event}.`,
      fix: { label: "Move the export to a SessionStart hook", detail },
    };
  }
  return {
    clause: `${reads}, which Claude Code sets only for the hooks of a plugin.`,
    fix: {
      label: "Give the path another way",
      detail:
        'Use "$CLAUDE_PROJECT_DIR" or a full path. If the hook was copied from a plugin, install that instead.',
    },
  };
}

export const RECURSION_FIX: Fix = {
  label: "Start the inner session without hooks",
  detail:
    `Give the hook's claude --settings '{"disableAllHooks":true}'. Or start it as IN_HOOK=1 claude …, and begin ` +
    'the hook with [ -n "$IN_HOOK" ] && exit 0. Testing stop_hook_active does not help: it is false in a new session.',
};

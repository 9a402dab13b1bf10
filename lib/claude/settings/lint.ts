import { accessSync, closeSync, constants, openSync, readSync } from "node:fs";
import { howToSwitchOff, isAnothers } from "@/domain/hooks/anothers";
import { type HookDefinition, type HookProblem, timeoutProblem } from "@/domain/hooks/hook";
import { shellQuote } from "@/domain/text/shell";
import { isAtLeast } from "@/domain/text/version";
import { matchesAll } from "@/lib/claude/dispatch/matcher";
import { describeMisread, RECURSION_FIX } from "@/lib/claude/hook-code/describe";
import { inspectHook } from "@/lib/claude/hook-code/inspect";
import { acceptedEvents, clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";
import { statOf } from "@/lib/platform/files";
import { missedToolsProblem, neverFiresProblem } from "./dead-hook";
import { type Script, type Surroundings, scriptOf } from "./hook-script";

export interface LintOptions extends Surroundings {
  clientVersion?: string | null;
}

/** What is wrong with a hook, as far as can be told without running it. When unsure, it says nothing. */
export function lintHook(hook: HookDefinition, options: LintOptions = {}): HookProblem[] {
  const script = hook.ours ? undefined : scriptOf(hook, options);
  return [
    eventProblem(hook, options.clientVersion ?? null) ??
      neverFiresProblem(hook, options.clientVersion) ??
      missedToolsProblem(hook, options.clientVersion),
    timeoutProblem(hook),
    ...(script ? scriptProblems(script) : []),
    ...codeProblems(hook, options),
  ].flatMap((problem) => (problem ? { ...problem, fix: anothersFix(hook) ?? problem.fix } : []));
}

function anothersFix(hook: HookDefinition): HookProblem["fix"] | undefined {
  if (!hook.plugin || !isAnothers(hook)) return undefined;
  return {
    ...howToSwitchOff(hook.plugin.name),
    label: "Report it to the plugin's author, or switch the plugin off",
  };
}

function eventProblem({ event, type }: HookDefinition, version: string | null): HookProblem | undefined {
  if (type === "mod") return undefined;
  const all = acceptedEvents(NEWEST_CLIENT);
  if (acceptedEvents(version ?? NEWEST_CLIENT).includes(event)) return undefined;
  const letters = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");
  const meant = all.find((known) => known !== event && letters(known) === letters(event));
  const mayBeNewer = version === null || !isAtLeast(NEWEST_CLIENT, version);
  if (mayBeNewer && !meant) return undefined;

  const voids = version !== null && !clientHas(version, "contained-faults");
  const detail = all.includes(event)
    ? "Update Claude Code, or remove the hook."
    : `Rename it to ${meant ? `"${meant}"` : "one of the events that /hooks lists in Claude Code"}.`;
  return {
    code: "unknown-event",
    summary: `Claude Code${version ? ` ${version}` : ""} has no event "${event}", so ${voids ? "no hook in this file runs" : "this hook never runs"}.`,
    fix: { label: "Use an event that the client knows", detail },
  };
}

/** Every session has these, however little it does. */
const inescapableEvents = ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"];

function* codeProblems(hook: HookDefinition, surroundings: Surroundings): Generator<HookProblem> {
  const { misreads = [], startsClient } = inspectHook(hook, surroundings).code ?? {};
  for (const misread of misreads) {
    const { clause, fix } = describeMisread(hook.event, misread);
    yield { code: "bad-input", summary: `It ${clause}`, fix };
  }
  if (startsClient === "always" && inescapableEvents.includes(hook.event) && matchesAll(hook.matcher)) {
    const summary = `It starts Claude Code, whose own ${hook.event} will run it again, and so on without end.`;
    yield { code: "recursion", summary, fix: RECURSION_FIX };
  }
}

function* scriptProblems({ path, direct, splitAt }: Script): Generator<HookProblem> {
  const stats = statOf(path);
  if (!stats) {
    // Node adds the ending itself.
    if (!direct && statOf(`${path}.js`)) return;
    yield {
      code: "script-missing",
      summary: `${path} does not exist.`,
      fix: { label: "Put the script back", detail: "Or correct its path in the hook, or remove the hook." },
    };
    return;
  }
  if (splitAt) {
    yield {
      code: "unquoted-path",
      summary: `${splitAt} has no quotes around it, so the shell splits ${path} at its space.`,
      fix: { label: "Quote the variable", detail: `Write \\"${splitAt}\\" in the hook's command.` },
    };
  }
  if (!direct || !stats.isFile()) return;
  const quoted = shellQuote(path);
  if (!isExecutable(path)) {
    yield {
      code: "not-executable",
      summary: `${path} is not executable.`,
      fix: {
        label: "Set its run bit",
        detail: "The hook runs the file itself.",
        command: `chmod +x ${quoted}`,
      },
    };
  }
  if (/^#![^\n]*\r\n/.test(headOf(path))) {
    yield {
      code: "crlf-shebang",
      summary: `${path} has Windows line endings (CRLF), so its #! line names an interpreter that does not exist.`,
      fix: {
        label: "Convert it to LF",
        detail: "If git brings the CRLF back, give the file `eol=lf` in .gitattributes.",
        command: `perl -pi -e 's/\\r$//' ${quoted}`,
      },
    };
  }
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Not the whole file, which may be a large binary. */
function headOf(path: string): string {
  const head = Buffer.alloc(256);
  try {
    const file = openSync(path, "r");
    readSync(file, head);
    closeSync(file);
  } catch {
    // A file that cannot be read shows no fault.
  }
  return head.toString("latin1");
}

import type { Misread } from "@/domain/hooks/code";
import type { HookEntry } from "@/domain/hooks/hook";
import { baseName } from "@/domain/text/format";
import { hasTool } from "@/lib/claude/dispatch/events";
import { fieldsRead, readsStdin } from "./payload";
import { lineAt, type Source } from "./sources";
import { type Found, type Hook, linesAround, mentions, type Subject } from "./subject";
import { fieldBehindField, hasField } from "./supplied";
import { scopedVariables, variables, variablesRead } from "./variables";

/** What a hook reads and is never given. `others` are the hooks beside it in its file. In doubt, it says nothing. */
export function misreadsOf(
  hook: Hook,
  sources: readonly Source[],
  others: () => readonly HookEntry[],
): Misread[] {
  const text = sources.map(({ text }) => text).join("\n");
  const eventsOf = (source: Source) => {
    const { path } = source;
    if (text.includes("hook_event_name") || hasArguments(source)) return undefined;
    const runsIt = ({ command, args = [] }: HookEntry) =>
      path ? [command, ...args].join(" ").includes(baseName(path)) : command === hook.command;
    return [hook, ...others().filter(runsIt)].map(({ event }) => event);
  };
  const subject = { hook, sources, text, eventsOf, takesPayload: sources.some(readsStdin) };
  const all = sources.flatMap((source) => {
    // A script's helper may be given anything, but for the environment.
    const checks =
      source.path && !source.runBy
        ? [variables]
        : [variables, scopedVariables, argument, placeholders, fields];
    return checks
      .flatMap((check) => check(source, subject))
      .map(({ line, ...misread }) => ({
        ...misread,
        ...(source.path && { script: { path: source.path, line } }),
      }));
  });
  return all.filter(({ name }, nth) => all.findIndex((other) => other.name === name) === nth);
}

const hasArguments = ({ path, runBy }: Source) =>
  path !== undefined && !runBy?.words.at(-1)?.text.endsWith(baseName(path));

/** What an argument or a placeholder was most likely meant to hold. */
const gistOf = (event: string) =>
  hasTool(event) ? "tool_input" : ["prompt", "message"].find((field) => hasField(event, field));

/** Not in a string, which is the code of some other program. */
const PYTHON_ARGUMENT = /sys\.argv\[1\](?<!^\s*f?["'].*)/gm;
const NODE_ARGUMENT = /process\.argv\[2\]/g;
const FUNCTION = /^([ \t]*)(?:function +[\w:-]+|[\w:-]+ *\(\))(?:[^\n]*\}[ \t]*$|.*?^\1\})/gms;

/** An option, a subcommand, or an argument with a default, is for whoever runs the script by hand. */
const OPTIONAL_IN_SHELL = /\{1:?-[^}"]|= "?[\w-]+"? |\bcase\b[^*]*$/;
const OPTIONAL_IN_PROGRAM = /\] *(?:==|in )|(?:else|or|\|\||\?\?) +(?!["']{2}|None)/;

function argument(source: Source, { hook, takesPayload }: Subject): Found[] {
  const { text, calls, path } = source;
  const meant = gistOf(hook.event);
  const isGiven = path ? hasArguments(source) : /sh -\w*c|\(\)/.test(text) || hook.args !== undefined;
  if (!meant || takesPayload || isGiven || /\bset --|getopts|argparse/.test(text)) return [];

  const bodies = [...text.matchAll(FUNCTION)].map(({ 0: body, index }) =>
    [index, index + body.length].map((end) => lineAt(text, end)),
  );
  const reads = calls
    ? variablesRead(source).filter(
        ({ name, line }) => name === "1" && !bodies.some(([from = 0, to = 0]) => from <= line && line <= to),
      )
    : Array.from(
        text.matchAll(path?.endsWith(".py") ? PYTHON_ARGUMENT : NODE_ARGUMENT),
        ({ 0: name, index }) => ({
          name,
          line: lineAt(text, index),
        }),
      );
  const optional = calls ? OPTIONAL_IN_SHELL : OPTIONAL_IN_PROGRAM;
  return reads
    .filter(({ line }) => !optional.test(linesAround(source, line, 0)))
    .map(({ name, line }) => ({ kind: "argument", name: calls ? "$1" : name, meant, line }));
}

const PLACEHOLDER = /\{\{\s*(?:tool|file|command|prompt|input)[\w.]*\s*\}\}|\$?\{tool_?\w*\.[\w.]+\}/gi;

function placeholders({ path, calls = [] }: Source, { hook, takesPayload }: Subject): Found[] {
  if (path || takesPayload) return [];
  return calls
    .flatMap(({ words }) => words.flatMap(({ text }) => text.match(PLACEHOLDER) ?? []))
    .map((name) => {
      const meant = /file/i.test(name) ? "tool_input.file_path" : (gistOf(hook.event) ?? "tool_input");
      return { kind: "placeholder", name, meant, line: 1 };
    });
}

function fields(source: Source, subject: Subject): Found[] {
  if (source.runBy?.feed) return [];
  return fieldsRead(source).flatMap(({ name, line }) => {
    const meant = fieldBehindField(subject.hook.event, name);
    if (!meant || (meant !== name && mentions(subject, meant))) return [];
    // A script that serves several events may read what only one of them has.
    const isElsewhere = (event: string) => !fieldBehindField(event, name);
    if (meant === name && (subject.eventsOf(source)?.some(isElsewhere) ?? true)) return [];
    return { kind: "field", name: `.${name}`, meant, line };
  });
}

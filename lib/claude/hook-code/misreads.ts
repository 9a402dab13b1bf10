import type { Misread } from "@/domain/hooks/code";
import type { HookEntry, HookOrigin } from "@/domain/hooks/hook";
import { baseName } from "@/domain/text/format";
import { hasTool } from "@/lib/claude/dispatch/events";
import { textOf } from "@/lib/platform/files";
import { fieldsRead, type Read, readsStdin } from "./payload";
import { type Call, variablesIn } from "./shell";
import { lineAt, type Source } from "./sources";
import { ENV_FILE_EVENTS, fieldBehindField, fieldBehindVariable, hasField, rootOf } from "./supplied";

type Hook = HookEntry & HookOrigin;

/** A hook, with what is true of all its code together. */
interface Subject {
  hook: Hook;
  sources: readonly Source[];
  text: string;
  takesPayload: boolean;
  /** The events that a script may have been written for. Undefined when it asks which one it is on. */
  eventsOf(source: Source): string[] | undefined;
}

type Found = Omit<Misread, "script"> & { line: number };

/** What a hook reads and is never given. `others` are the hooks beside it in its file. In doubt, it says nothing. */
export function misreadsOf(
  hook: Hook,
  sources: readonly Source[],
  others: () => readonly HookEntry[],
): Misread[] {
  const text = sources.map(({ text }) => text).join("\n");
  const eventsOf = ({ path }: Source) => {
    if (/hook_event_name/.test(text)) return undefined;
    const runsIt = ({ command, args = [] }: HookEntry) =>
      path ? [command, ...args].join(" ").includes(baseName(path)) : command === hook.command;
    return [hook, ...others().filter(runsIt)].map(({ event }) => event);
  };
  const subject = { hook, sources, text, eventsOf, takesPayload: sources.some(readsStdin) };
  const all = sources.flatMap((source) => {
    // A script's helper may be given anything, but for the environment.
    const checks =
      source.path && !source.runBy ? [variables] : [variables, places, argument, placeholders, fields];
    return checks
      .flatMap((check) => check(source, subject))
      .map(({ line, ...misread }) => ({
        ...misread,
        ...(source.path && { script: { path: source.path, line } }),
      }));
  });
  return all.filter(({ name }, nth) => all.findIndex((other) => other.name === name) === nth);
}

const ENVIRONMENT =
  /(?:\benviron(?:\.get\(|\[)|\bgetenv\(|\b(?:process|Bun|Deno)\.env(?:\??\.get\(|\??\.|\[)|\bENV(?:\.fetch\(|[[{.]))\s*\\?["']?(\w+)/g;

function variablesRead({ text, calls = [] }: Source): Read[] {
  const unpacked = [...text.matchAll(/\{([\w\s,]+)\}\s*=\s*process\.env\b/g)];
  return [
    ...calls.flatMap(({ words, redirections, line }) =>
      variablesIn([...words, ...redirections]).map((name) => ({ name, line })),
    ),
    ...[...text.matchAll(ENVIRONMENT), ...unpacked].flatMap(({ 1: names = "", index }) =>
      (names.match(/\w+/g) ?? []).map((name) => ({ name, line: lineAt(text, index) })),
    ),
  ];
}

/** By the hook's own code, or by the `env` of its settings. */
function isSet(name: string, { text, hook }: Subject): boolean {
  const assigned = String.raw`(?<![\w$])${name}(?:\+?=(?!=)|:=)|env(?:iron)?(?:\.${name}|\[["']${name}["']\]) *=(?!=)`;
  const bound = String.raw`\b(?:read|for|select|mapfile|local|declare|printf -v)\b[^\n;|$]*[ ]${name}\b|setdefault\(["']${name}\b`;
  const ownDefault = new RegExp(String.raw`\b${name}="?\$\{${name}:?-\}`, "g");
  return (
    new RegExp(`${assigned}|${bound}`).test(text.replace(ownDefault, "")) ||
    new RegExp(`"${name}"\\s*:`).test(textOf(hook.file) ?? "")
  );
}

const FALLBACK = /:-|\s-[zn] |\|\||\?\?|\bor\b|\bif (?:not\b|\(!)|\belse\b/;
const linesAround = ({ text }: Source, line: number, reach: number) =>
  text
    .split("\n")
    .slice(Math.max(line - 1 - reach, 0), line + reach)
    .join("\n");

const hasDefault = (name: string, source: Source, line: number) =>
  source.calls
    ? new RegExp(String.raw`\{${name}:?[-+=?]|-[zn] "?\$\{?${name}\b`).test(source.text) ||
      new RegExp(String.raw`env\.${name}\s*(?:\|\||\?\?)`).test(source.text)
    : FALLBACK.test(linesAround(source, line, 1)) || new RegExp(`${name}["'],`).test(source.text);

const mentions = ({ text }: Subject, field: string) =>
  new RegExp(String.raw`["'.]${rootOf(field)}\b|[{,]\s*${rootOf(field)}\s*[,}:]`).test(text);

/** A hook can do its job without these, so that a default for one is no mistake. */
const ASIDES = ["session_id", "cwd", "hook_event_name", "transcript_path"];

function variables(source: Source, subject: Subject): Found[] {
  const hasUnseenCode = subject.sources.some(({ calls = [] }) =>
    calls.some((call) => isUnseen(call, subject)),
  );
  return variablesRead(source).flatMap(({ name, line }) => {
    const meant = fieldBehindVariable(name);
    if (!meant || isSet(name, subject)) return [];
    // A plain name may be the user's own, or come from code that could not be read.
    const isTelling = /^(?:TOOL_|USER_PROMPT|HOOK_INPUT)/.test(name) || !source.path;
    if (!name.startsWith("CLAUDE_") && (hasUnseenCode || !isTelling)) return [];
    const isFallback = mentions(subject, meant) || FALLBACK.test(linesAround(source, line, 2));
    if (subject.takesPayload && isFallback) return [];
    if (ASIDES.includes(meant) && hasDefault(name, source, line)) return [];
    return { kind: "variable", name: `$${name}`, meant, line };
  });
}

const isUnseen = ({ program, args }: Call, { sources }: Subject) =>
  program === "eval" ||
  ((program === "source" || program === ".") &&
    !sources.some(({ path }) => path && baseName(path) === baseName(args[0]?.text ?? "")));

/** The variables that only some hooks are given. */
function places(source: Source, subject: Subject): Found[] {
  const { plugin, scope } = subject.hook;
  return variablesRead(source)
    .filter(({ name, line }) =>
      name === "CLAUDE_ENV_FILE"
        ? subject.eventsOf(source)?.every((event) => !ENV_FILE_EVENTS.includes(event))
        : /^CLAUDE_PLUGIN_(?:ROOT|DATA)$/.test(name) && !plugin && !scope && !hasDefault(name, source, line),
    )
    .filter(({ name }) => !isSet(name, subject))
    .map(({ name, line }) => ({ kind: "variable", name: `$${name}`, line }));
}

/** What an argument or a placeholder was most likely meant to hold. */
const gistOf = (event: string) =>
  hasTool(event) ? "tool_input" : ["prompt", "message"].find((field) => hasField(event, field));

const FUNCTION = /^([ \t]*)(?:function +[\w:-]+|[\w:-]+ *\(\))(?:[^\n]*\}[ \t]*$|.*?^\1\})/gms;

/** An option, a subcommand, or an argument with a default, is for whoever runs the script by hand. */
const OPTIONAL_IN_SHELL = /\{1:?-[^}"]|= "?[\w-]+"? |\bcase\b[^*]*$/;
const OPTIONAL_IN_PROGRAM = /\] *(?:==|in )|(?:else|or|\|\||\?\?) +(?!["']{2}|None)/;

function argument(source: Source, { hook, takesPayload }: Subject): Found[] {
  const { text, calls, runBy, path } = source;
  const meant = gistOf(hook.event);
  const isGiven = path
    ? !runBy?.words.at(-1)?.text.endsWith(baseName(path))
    : /sh -\w*c|\(\)/.test(text) || hook.args !== undefined;
  if (!meant || takesPayload || isGiven || /\bset --|getopts|argparse/.test(text)) return [];

  const bodies = [...text.matchAll(FUNCTION)].map(({ 0: body, index }) =>
    [index, index + body.length].map((end) => lineAt(text, end)),
  );
  const reads = calls
    ? variablesRead(source).filter(
        ({ name, line }) => name === "1" && !bodies.some(([from = 0, to = 0]) => from <= line && line <= to),
      )
    : Array.from(text.matchAll(/sys\.argv\[1\]|process\.argv\[2\]/g), ({ 0: name, index }) => ({
        name,
        line: lineAt(text, index),
      }));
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

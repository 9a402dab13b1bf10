import { baseName } from "@/domain/text/format";
import { textOf } from "@/lib/platform/files";
import type { Read } from "./payload";
import { type Call, variablesIn } from "./shell";
import { lineAt, type Source } from "./sources";
import { type Found, linesAround, mentions, type Subject } from "./subject";
import { ENV_FILE_EVENTS, fieldBehindVariable } from "./supplied";

const ENVIRONMENT =
  /(?:\benviron(?:\.get\(|\[)|\bgetenv\(|\b(?:process|Bun|Deno)\.env(?:\??\.get\(|\??\.|\[)|\bENV(?:\.fetch\(|[[{.]))\s*\\?["']?(\w+)/g;

export function variablesRead({ text, calls = [] }: Source): Read[] {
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
const hasDefault = (name: string, source: Source, line: number) =>
  source.calls
    ? new RegExp(String.raw`\{${name}:?[-+=?]|-[zn] "?\$\{?${name}\b`).test(source.text) ||
      new RegExp(String.raw`env\.${name}\s*(?:\|\||\?\?)`).test(source.text)
    : /\?|\|\||\b(?:if|or)\b/.test(linesAround(source, line, 1)) ||
      new RegExp(`${name}["'],`).test(source.text);

/** Those are not read, and one of them may take the payload. */
const OWN_MODULES = /(?:require\(|from )["']\.|module\.exports|sys\.path|^from \./m;

/** A hook can do its job without these, so that a default for one is no mistake. */
const ASIDES = ["session_id", "cwd", "hook_event_name", "transcript_path"];

/** The variables that no hook is given. */
export function variables(source: Source, subject: Subject): Found[] {
  const hasUnseenCode = subject.sources.some(({ calls = [] }) =>
    calls.some((call) => isUnseen(call, subject)),
  );
  return variablesRead(source).flatMap(({ name, line }) => {
    const meant = fieldBehindVariable(name);
    if (!meant || isSet(name, subject)) return [];
    // A plain name may be the user's own, or come from code that could not be read.
    const isTelling = /^(?:TOOL_|USER_PROMPT|HOOK_INPUT)/.test(name) || !source.path;
    const isOwnFolder = meant !== "cwd" && new RegExp(String.raw`\$\{?${name}\}?"?/`).test(source.text);
    if (!name.startsWith("CLAUDE_") && (hasUnseenCode || !isTelling || isOwnFolder)) return [];
    if (subject.takesPayload && FALLBACK.test(linesAround(source, line, 2))) return [];
    if ((subject.takesPayload || OWN_MODULES.test(source.text)) && mentions(subject, meant)) return [];
    if (ASIDES.includes(meant) && hasDefault(name, source, line)) return [];
    return { kind: "variable", name: `$${name}`, meant, line };
  });
}

const isUnseen = ({ program, args }: Call, { sources }: Subject) =>
  program === "eval" ||
  ((program === "source" || program === ".") &&
    !sources.some(({ path }) => path && baseName(path) === baseName(args[0]?.text ?? "")));

/** The variables that only some hooks are given. */
export function scopedVariables(source: Source, subject: Subject): Found[] {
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

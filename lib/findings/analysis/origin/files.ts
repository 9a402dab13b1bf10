import { unique } from "@/domain/collections";
import { baseName } from "@/domain/text/format";

const CODE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|[ch]pp|cc|cs|php|pl|lua|exs?|scala|dart|(?:ba|z)?sh|ps1|s?css|html|vue|svelte|sql|ipynb)$/;

/** A hook that quotes code is reporting on it, whoever wrote it. */
export const isCode = (path: string) => CODE.test(path);

/** What people keep in hidden files and folders, and the package managers' own locks. */
const CONFIGURATION =
  /(?:ignore|rc(?:\.\w+)?|(?:config|prefs|preferences|options)(?:\.\w+)?|\.(?:conf|cfg|ini)|\/\.(?:env[^/]*|git\w+|mcp\.json|[\w-]+-versions?)|\/(?:CLAUDE|AGENTS)(?:\.local)?\.md|\/settings[\w.]*\.json|\/(?:yarn|Cargo|poetry|uv|pdm|Pipfile|Gemfile|Podfile|composer|bun|deno|mix|pubspec|flake)\.lock|\/(?:package|pnpm)-lock\.\w+)$|\/\.(?:github|vscode|idea|husky|devcontainer|changeset)\/|\/\.claude\/(?:rules|commands|agents|skills|output-styles)\//;

/** What ssh, git, a shell and their like keep. A safety hook names these in order to guard them. */
export const isPersonal = (path: string) =>
  /\/\.(?:ssh|gnupg|aws|azure|kube|docker)\/|\/\.git\/(?:[A-Z_]+$|(?:index|HEAD|config|packed-refs|shallow|description)\b|(?:refs|logs|objects|hooks|info|worktrees|modules)\/)|\/\.\w*(?:profile|history|log(?:in|out)|aliases|zshenv)$/.test(
    path,
  );

const NAMED_AS_STATE = /[._/-](?:state|lock|marker|flag|pid|tmp)(?:\.\w+)?$/;
const TEMPORARY = /\/(?:tmp|T)\/(?:[^/]+\/)?[^/]+$/;
const STATE =
  /(?:^|\/)\.[^/.]|^tmp\/|(?:^|[/_])state(?:\.json)?$|[.-](?:state|lock|local|marker|flag|pid|tmp)(?:\.\w+)?$/;

/** Whether a file is where some hook or plugin keeps its state, and no part of the work. */
export function isStateFile(path: string, worktree: string | null): boolean {
  if (isCode(path) || CONFIGURATION.test(path) || isPersonal(path)) return false;
  // The work tree itself may lie in a hidden or a temporary folder.
  if (worktree && path.startsWith(`${worktree}/`)) return STATE.test(path.slice(worktree.length + 1));
  return STATE.test(path) || TEMPORARY.test(path);
}

/** Its name or its place says that nobody means to keep it. */
export const isScratch = (path: string) => NAMED_AS_STATE.test(path) || TEMPORARY.test(path);

export const isDocument = (path: string) => path.endsWith(".md") && !NAMED_AS_STATE.test(path);

/** A log has everything in it, so that holding some words shows nothing. */
export const isLog = (path: string) => /\.(?:log|jsonl)$|\/logs?\//.test(path);

/** A text that names more files is a listing. */
const MAX_NAMES = 5;

const PATH = /[\p{L}\p{N}_.~/@+-]+/gu;

const pathsIn = (text: string) =>
  (text.match(PATH) ?? []).map((word) => word.slice(0, 500).replace(/\.+$/, "").replace(/^\.\//, ""));

/** The files that a text is about, as it spells them. */
export function namesIn(text: string): string[] {
  const isName = (word: string) => /(?:^|[^./]{2}|\/[^./]?)\.[a-z][\w-]+$|(?:^|\/)\.\w+\/./i.test(word);
  const names = unique(pathsIn(text.replace(/\bhttps?:\S+/g, "")).filter(isName));
  return names.length > MAX_NAMES ? [] : names;
}

/** Either may be the longer way to spell the other. */
export const isSameFile = (one: string, other: string) =>
  `/${one}`.endsWith(`/${other}`) || `/${other}`.endsWith(`/${one}`);

/** More than this is a document, which may mention any file. */
const MAX_MARKER_CHARS = 1000;

/** Whether a state file's text points at this file. */
export const marks = (text: string, name: string) =>
  text.length <= MAX_MARKER_CHARS && pathsIn(text).some((path) => isSameFile(path, name));

const MAX_FLAG_BYTES = 400;

export const isSwitch = (path: string) =>
  /(?<![a-z])(?:active|mode|enabled|on|flag)(?![a-z])/i.test(baseName(path));

/** That something was done, or when. A hook holds a session back for the lack of a new one. */
const STAMP = /(?<![a-z])(?:last|done|ok|passed|checked|tested|verified|reviewed|approved)(?![a-z])/;

/** Not a list, a document or a stamp. Hooks give context all the time, so for that it must be named as a switch is. */
export function mayBeFlag(
  { path, bytes = Infinity }: { path: string; bytes?: number },
  forRefusal: boolean,
): boolean {
  const isProse = isDocument(path) && !path.endsWith(".local.md");
  return (
    bytes <= MAX_FLAG_BYTES && !isProse && (isSwitch(path) || (forRefusal && !STAMP.test(baseName(path))))
  );
}

const MAX_VALUE_CHARS = 200;

/** What stands between the quotes, commas and keys of a state file, in whatever format. */
export const valuesIn = (text: string) =>
  unique(text.split(/["\n,={}[\]]|: |^\s*- /m).map((value) => value.trim().replace(/^[:']|'$/g, ""))).filter(
    (value) => value.length > 2 && value.length <= MAX_VALUE_CHARS && /[\p{L}\p{N}]/u.test(value),
  );

/** As a whole, and not as part of a longer word. */
export const hasValue = (text: string, value: string) =>
  text.includes(value) &&
  new RegExp(String.raw`(?<![\w-])${value.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}(?![\w-])`).test(text);

/** Of `reports/queues.plan.md`, `queues`. */
export const stemOfFile = (name: string) => baseName(name).replace(/(?<=.)\..*/, "");

export const sessionIdsIn = (text: string) =>
  unique(text.match(/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g) ?? []);

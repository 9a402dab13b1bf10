import { basename, isAbsolute, resolve } from "node:path";
import type { HookEntry, HookOrigin } from "@/domain/hooks/hook";
import { commandsOf, type Word } from "@/domain/text/shell-words";
import { statOf } from "@/lib/platform/files";

export interface Surroundings {
  /** Without it, a command that depends on the project is left alone. */
  project?: string;
  /** The user's home folder. */
  home?: string;
}

export interface Script {
  path: string;
  /** It is run itself, and not handed to an interpreter. */
  direct: boolean;
  /** A variable in the path that has no quotes around it, and a space in its value. */
  splitAt?: string;
}

const interpreter = /^(?:(?:ba|z|da)?sh|node|python[\d.]*|ruby|perl|php)$/;
/** Options that are known to take no value, and to leave the next word a script. */
const plainOption = /^-[eux]+$/;

/** The file that a hook's command runs. Undefined whenever it would take a shell to be sure. */
export function scriptOf(hook: HookEntry & HookOrigin, { project, home }: Surroundings): Script | undefined {
  const words = wordsOf(hook);
  const [program, ...rest] = words.slice(words.findIndex(({ text }) => !/^\w+=/.test(text)));
  if (!program) return undefined;
  const name = basename(program.text);
  const direct = !interpreter.test(name);
  const takesPlainOptions = /sh$|^python/.test(name);
  const word = direct ? program : rest.find(({ text }) => !(takesPlainOptions && plainOption.test(text)));
  if (!word || word.text.startsWith("-") || /[*?[]/.test(word.text)) return undefined;

  const values: Record<string, string | undefined> = {
    CLAUDE_PROJECT_DIR: project,
    CLAUDE_PLUGIN_ROOT: hook.plugin?.root,
    HOME: hook.args ? undefined : home,
  };
  let path = word.text;
  let splitAt: string | undefined;
  for (const expansion of word.expansions) {
    const value = values[expansion.replace(/^\$\{(\w+)\}$|^\$(\w+)$/, "$1$2")];
    if (typeof value !== "string") return undefined;
    if (!hook.args && /\s/.test(value) && !hook.command?.includes('"')) splitAt = expansion;
    path = path.replace(expansion, () => value);
  }
  if (path.startsWith("~/") && home && !hook.args) path = home + path.slice(1);

  const isUnsure = word.text.includes("$") && word.expansions.length === 0;
  if (isUnsure || path.startsWith("~") || (direct && !path.includes("/"))) return undefined;
  if (isAbsolute(path)) return { path: resolve(path), direct, splitAt };
  // A user's or a plugin's hook with a relative path may be meant for only some projects.
  const isProjects = hook.source === "project" || hook.source === "local";
  return project && isProjects ? { path: resolve(project, path), direct } : undefined;
}

/** A guess, for when `scriptOf` is unsure: the last script that is named anywhere in the command, and exists. */
export function fileNamedBy(
  hook: HookEntry & HookOrigin,
  { project, home }: Surroundings,
): string | undefined {
  const folders = new Map(
    Object.entries({ CLAUDE_PROJECT_DIR: project, CLAUDE_PLUGIN_ROOT: hook.plugin?.root, HOME: home }),
  );
  const words = [...commandsOf(hook.command ?? "")].flatMap(({ words }) => words.map(({ text }) => text));
  return [...words, ...(hook.args ?? [])]
    .filter((word) => /\.(?:(?:ba|z)?sh|py|rb|pl|[cm]?[jt]s)$/.test(word))
    .map((word) =>
      word.replace(/^~/, "$HOME").replace(/\$\{?(\w+)\}?/g, (all, name) => folders.get(name) ?? all),
    )
    .map((path) => resolve(project ?? "/", path))
    .findLast((path) => statOf(path)?.isFile());
}

/** Of the first command only, since it may guard the others or change folder for them. */
function wordsOf({ command = "", args }: HookEntry): Word[] {
  if (args) return [command, ...args].map((text) => ({ text, expansions: text.match(/\$\{\w+\}/g) ?? [] }));
  // What follows `||` is its author's answer to a missing script.
  if (command.includes("||")) return [];
  const [first] = commandsOf(command);
  return first && !first.unclosed ? first.words : [];
}

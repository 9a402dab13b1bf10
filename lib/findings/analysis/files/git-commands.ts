import { isAbsolute, resolve } from "node:path";
import { baseName } from "@/domain/text/format";
import { commandsOf, type Word } from "@/domain/text/shell-words";

/** A git command that takes uncommitted work with it, whoever's that is. */
export interface Sweep {
  verb: Verb;
  text: string;
  /** Where it ran. */
  folder: string;
  /** The files and folders to which it is confined. Empty when it takes the whole work tree. */
  paths: string[];
}

const harmlessStashes = ["list", "show", "drop", "clear", "create", "store"];

/** For each verb, whether its options and operands make it a sweep. */
const verbs = {
  checkout: (args: string[]) => args.length > 0,
  switch: (args: string[]) => args.length > 0,
  restore: (args: string[]) => !has(args, "S", "--staged") || has(args, "W", "--worktree"),
  stash: ([action = ""]: string[]) => !harmlessStashes.includes(action),
  reset: (args: string[]) => args.includes("--hard"),
  commit: (args: string[]) => has(args, "a", "--all") && !args.includes("--dry-run"),
};

export type Verb = keyof typeof verbs;

const isVerb = (word: string): word is Verb => Object.hasOwn(verbs, word);

/** In a cluster such as `-am`, what follows a letter that takes a value is that value. */
const has = (args: string[], letter: string, long: string) =>
  args.some((arg) => arg === long || new RegExp(`^-[^-mFCctu]*${letter}`).test(arg));

const TAKES_MESSAGE = /^(-[^-mF]*[mF]|--message|--file)$/;
const PREFIX =
  /^(\w+=.*|if|then|elif|else|do|while|until|[{!]|env|command|exec|time|nohup|sudo|xargs|timeout|\d+[smh]?|-.*)$/s;
const SAME_TREE = /^\$(\{?(PWD|CLAUDE_PROJECT_DIR)\}?|\(pwd\)|\(git rev-parse --show-toplevel\))$/;

/** Undefined where only the shell could say which folder it is. */
function enter(folder: string | undefined, to: Word | undefined): string | undefined {
  if (to && SAME_TREE.test(to.text)) return folder;
  if (!to || to.expansions.length > 0 || /^(~|-$)/.test(to.text)) return undefined;
  return isAbsolute(to.text) ? resolve(to.text) : folder && resolve(folder, to.text);
}

/** The sweeps in a shell script that starts in `cwd`, read without running it. */
export function sweepsIn(script: string, cwd: string | undefined): Sweep[] {
  let folder = cwd;
  let previous: string | undefined;
  return [...commandsOf(script)].flatMap(({ words }) => {
    const start = words.findIndex(({ text }) => !PREFIX.test(text));
    const [program, ...args] = start < 0 ? [] : words.slice(start);
    const name = baseName(program?.text ?? "");

    if (name === "cd" || name === "pushd" || name === "popd") {
      const to = args.at(-1);
      [previous, folder] = [folder, name === "popd" || to?.text === "-" ? previous : enter(folder, to)];
    } else if (/^(ba|z|da)?sh$/.test(name) && /^-\w*c$/.test(args[0]?.text ?? "")) {
      return sweepsIn(args[1]?.text ?? "", folder);
    } else if (
      name === "git" &&
      !words.slice(0, start).some(({ text }) => /^GIT_(DIR|WORK_TREE)=/.test(text))
    ) {
      return readGit(args, folder) ?? [];
    }
    return [];
  });
}

function readGit(words: readonly Word[], cwd: string | undefined): Sweep | undefined {
  const rest = [...words];
  let folder = cwd;
  for (let option = rest[0]; option?.text.startsWith("-"); option = rest[0]) {
    rest.shift();
    const [name = "", inline] = option.text.split(/=(.*)/s);
    if (name === "--help" || name === "--version") return undefined;
    if (!["-C", "-c", "--work-tree", "--git-dir", "--namespace"].includes(name)) continue;
    const value = inline === undefined ? rest.shift() : { ...option, text: inline };
    if (name === "-C" || name === "--work-tree") folder = enter(folder, value);
  }

  const [verb = "", ...all] = rest.map(({ text }) => text);
  const args = all.filter((_, index) => !TAKES_MESSAGE.test(all[index - 1] ?? "") || verb === "checkout");
  const dashes = args.indexOf("--");
  const options = dashes < 0 ? args : args.slice(0, dashes);
  if (!folder || !isVerb(verb) || options.includes("--help") || options.includes("-h")) return undefined;
  if (!verbs[verb](args)) return undefined;

  const operands = verb === "restore" ? args.filter((arg) => !arg.startsWith("-")) : [];
  const named = dashes < 0 ? operands : args.slice(dashes + 1);
  const paths = named.some((path) => /^:|[*?[$`]/.test(path))
    ? []
    : named.map((path) => resolve(folder, path));
  return { verb, text: ["git", verb, ...all].join(" "), folder, paths };
}

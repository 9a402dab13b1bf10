import { isAbsolute, resolve } from "node:path";
import { baseName } from "@/domain/text/format";
import { commandsOf, type Word } from "@/domain/text/shell-words";

/** One run of git in a script, less git's own options. */
export interface GitRun {
  verb: string;
  args: string[];
  folder: string;
}

/** What a script's words for folders stand for. */
export interface Surroundings {
  /** The top of the work tree. */
  root?: string;
  home?: string;
}

/** A folder is undefined where only the shell could say which it is. */
interface Shell extends Surroundings {
  folder?: string;
  previous?: string;
  pushed: readonly (string | undefined)[];
  variables: Readonly<Record<string, string | undefined>>;
}

const ASSIGNMENT = /^(\w+)=(.*)$/s;
const PREFIX =
  /^(\w+=.*|if|then|elif|else|do|while|until|[{!]|(\/.*\/)?(env|time|nohup|nice|sudo|xargs|timeout|stdbuf)|builtin|command|exec|[\d.]+[smh]?|-.*)$/s;
/** The options of those programs that take the next word. */
const PREFIX_OPTION = /^(-[ugsCDI]|--(user|group|unset|signal|chdir))$/;
const SHELL = /^(ba|z|da|k)?sh$/;
const MAX_NESTING = 8;

/** The runs of git in a shell script that starts in `cwd`, read without running it. */
export const gitRunsIn = (script: string, cwd: string | undefined, around: Surroundings): GitRun[] =>
  runsIn(script, { ...around, folder: cwd, pushed: [], variables: {} }, 0);

function runsIn(script: string, outer: Shell, nesting: number): GitRun[] {
  if (nesting > MAX_NESTING) return [];
  const shells = new Map<number | undefined, Shell>([[undefined, outer]]);

  return [...commandsOf(script)].flatMap(({ words, subshells }) => {
    const shell = shells.get(subshells.findLast((opening) => shells.has(opening))) ?? outer;
    const start = words.findIndex(
      ({ text }, index) => !PREFIX.test(text) && !PREFIX_OPTION.test(words[index - 1]?.text ?? ""),
    );
    const [prefixes, [program, ...args]] =
      start < 0 ? [words, []] : [words.slice(0, start), words.slice(start)];
    const name = baseName(program?.text ?? "");
    shells.set(subshells.at(-1), after(shell, name, program ? args : prefixes));

    const substituted = words
      .flatMap(({ expansions }) => expansions)
      .flatMap((text) => /^(?:\$\(|`)(.*).$/s.exec(text)?.[1] ?? [])
      .flatMap((inner) => runsIn(inner, shell, nesting + 1));
    if (prefixes.some(({ text }) => /^GIT_(DIR|WORK_TREE)=/.test(text))) return substituted;

    const chdir = prefixes.find((_, index) => /^(-[CD]|--chdir)$/.test(prefixes[index - 1]?.text ?? ""));
    const here = chdir ? { ...shell, folder: pathOf(shell, chdir.text) } : shell;
    const own = name === "git" ? readGit(args, here) : runsIn(inlineScript(name, args), here, nesting + 1);
    return [...substituted, ...own];
  });
}

function inlineScript(name: string, args: readonly Word[]): string {
  const texts = args.map(({ text }) => text);
  if (name === "eval") return texts.join(" ");
  return (SHELL.test(name) && texts.find((_, index) => /^-\w*c\w*$/.test(texts[index - 1] ?? ""))) || "";
}

/** The shell as a command leaves it. */
function after(shell: Shell, name: string, args: readonly Word[]): Shell {
  const { folder, previous, pushed } = shell;
  const to = args.at(-1)?.text ?? "~";
  const entered = () => ({ ...shell, previous: folder, folder: to === "-" ? previous : pathOf(shell, to) });
  if (name === "cd") return entered();
  if (name === "pushd") return { ...entered(), pushed: [...pushed, folder] };
  if (name === "popd")
    return { ...shell, previous: folder, folder: pushed.at(-1), pushed: pushed.slice(0, -1) };
  if (name !== "" && name !== "export") return shell;

  const assigned = args.flatMap(({ text }) => {
    const [, variable, value = ""] = ASSIGNMENT.exec(text) ?? [];
    return variable ? [[variable, expand(shell, value)]] : [];
  });
  return { ...shell, variables: { ...shell.variables, ...Object.fromEntries(assigned) } };
}

function expand({ folder, previous, root, home, variables }: Shell, text: string): string | undefined {
  const known = new Map(
    Object.entries({
      "~": home,
      HOME: home,
      PWD: folder,
      pwd: folder,
      OLDPWD: previous,
      CLAUDE_PROJECT_DIR: root ?? folder,
      "git rev-parse --show-toplevel": root ?? folder,
      ...variables,
    }),
  );
  const expanded = text.replace(
    /^~(?=\/|$)|\$\w+|\$\{\w+\}|\$\([^)]*\)|`[^`]*`/g,
    (written) => known.get(written.replace(/[$(){}`]/g, "")) ?? "$",
  );
  return /^~|[$`]/.test(expanded) ? undefined : expanded;
}

function pathOf(shell: Shell, text: string): string | undefined {
  const path = expand(shell, text);
  if (path === undefined) return undefined;
  return isAbsolute(path) ? resolve(path) : shell.folder && resolve(shell.folder, path);
}

function readGit(words: readonly Word[], shell: Shell): GitRun[] {
  const rest = [...words];
  let { folder } = shell;
  for (let option = rest[0]; option?.text.startsWith("-"); option = rest[0]) {
    rest.shift();
    const [name = "", inline] = option.text.split(/=(.*)/s);
    if (name === "--help" || name === "--version") return [];
    if (!["-C", "-c", "--work-tree", "--git-dir", "--namespace"].includes(name)) continue;
    const value = inline ?? rest.shift()?.text ?? "";
    if (name === "-C" || name === "--work-tree") folder = pathOf({ ...shell, folder }, value);
  }
  const [verb, ...written] = rest;
  const args = written.map(({ text }) => expand(shell, text) ?? text);
  return verb && folder ? [{ verb: verb.text, args, folder }] : [];
}

import { baseName } from "@/domain/text/format";
import { commandsOf } from "@/domain/text/shell-words";

/* A name is made only of files' names and plain words, so that no secret of a command gets into it. */

const shell = /^(?:ba|z|da)?sh$/;
/** Programs, and their verbs, that only start what follows. */
const launcher =
  /^(?:(?:ba|z|da)?sh|node|bunx?|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh|powershell|npx|uvx?|pipx|poetry|pnpm|yarn|run|dlx|exec|env|nohup|xargs|timeout|source|\.|if|then|else|elif|do|[!{]|\d+s?|\w+=.*)$/s;
/** What a command does around its work. */
const plumbing =
  /^(?:\[\[?|\]\]?|\}|:|test|cd|export|set|command|which|read|cat|echo|printf|exit|true|false|fi|done|for|while|case|esac|trap|jq|grep|sed|awk|head|tail|tr|cut|ls|mkdir|sleep)$/;
/** Plumbing that only looks about, or leaves. */
const probe = /^(?:ls|test|which|exit)\b/;
const scriptEnding = /(?<=\w)\.(?:[cm]?[jt]s|(?:ba|z)?sh|py|rb|pl|php|ps1|cmd)$/;
/** A script that runs the one named after it. */
const wrapper = /^(?:run|run[-_]hooks?|hooks?|(?:\w+[-_])*(?:runner|wrapper|launcher|bootstrap))$/;

const isPlain = (word: string) => /^[a-z][a-z_:-]{0,29}$/i.test(word);
const isScript = (word: string) => scriptEnding.test(word) && !/[*\n;(]/.test(word);

/** What one simple command runs. The higher its rank, the more it says about the hook. */
interface Subject {
  name: string;
  rank: number;
}

/** The script that a command line runs, however it is wrapped. */
export function scriptNameOf(command: string, args?: readonly string[]): string | undefined {
  return subjectsOf(command, args).findLast(({ rank }) => rank === 2)?.name;
}

/** For a command with no script: its opening comment, or the program that does its work. */
export function inlineNameOf(command: string, args?: readonly string[]): string | undefined {
  const [, comment] = /^\s*#\s+([a-z][a-z /-]+)/i.exec(command) ?? [];
  const subjects = subjectsOf(command, args);
  const doer = subjects.find(({ rank }) => rank === 1) ?? subjects.find(({ name }) => !probe.test(name));
  return comment?.trim() ?? (doer ?? subjects[0])?.name;
}

/** The words by which one command line can be told from another that is much like it. */
export const markingWordsOf = (command: string, args: readonly string[] = []): string[] =>
  [...wordListsOf(command), args].flatMap((words) =>
    words.flatMap((word, index) => {
      if (/^-.*(?:key|token|secret|pass|auth)|^-[pu]$/i.test(words[index - 1] ?? "")) return [];
      if (isScript(word))
        return word
          .split("/")
          .slice(-2)
          .filter((step) => /^[\w.-]+$/.test(step));
      return isPlain(word.replace(/^--/, "")) && !plumbing.test(word) && !launcher.test(word) ? word : [];
    }),
  );

/** A test in double brackets, and a pattern of `case`, have a syntax of their own and run nothing. */
const tests = /\[\[ .{0,500}? \]\]|(?<=\sin\s|;;)\s*[^\s()]+\)/gs;

const wordListsOf = (script: string) =>
  Array.from(commandsOf(script.replace(tests, " :;")), ({ words }) => words.map(({ text }) => text));

const subjectsOf = (command: string, args?: readonly string[]): Subject[] =>
  (args ? [[command, ...args]] : withScriptsInPlace(wordListsOf(command))).flatMap((words) =>
    subjectsIn(words),
  );

/** A command that looks for its script in several places keeps the path in a variable. */
function withScriptsInPlace(lists: readonly string[][]): string[][] {
  const scripts = new Map<string, string>();
  return lists.map((words) =>
    words.map((word) => {
      const [, name, value = ""] = /^(\w+)=(.*)/s.exec(word) ?? [];
      if (name && isScript(value)) scripts.set(name, value);
      return scripts.get(/^\$\{?(\w+)\}?$/.exec(word)?.[1] ?? "") ?? word;
    }),
  );
}

function subjectsIn(words: readonly string[]): Subject[] {
  let program = "";
  let inline: Subject[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (launcher.test(word) || launcher.test(baseName(word))) {
      program = baseName(word);
    } else if (/^-[a-z]*[ce]$|^--eval$/.test(word) && words[at + 1]?.match(/[\s(;/]/)) {
      if (shell.test(program) && !word.endsWith("c")) continue;
      const code = words[++at] ?? "";
      if (shell.test(program)) return subjectsOf(code);
      inline = [subjectOfCode(program, code)];
    } else if (/^--(?:with|from|package|project|directory|require|import|python)$/.test(word)) {
      at++;
    } else if (!word.startsWith("-")) {
      return subjectOf(word, words.slice(at + 1)) ?? inline;
    }
  }
  return inline;
}

/** A one-line program often does no more than find and load a script. */
function subjectOfCode(program: string, code: string): Subject {
  const loads = /\b(?:require|import|spawn\w*|exec\w*|run_path)\(/.test(code);
  const script = code.match(/[\w./-]+(?=["'`])/g)?.findLast(isScript);
  return loads && script ? { name: stemOf(script), rank: 2 } : { name: `inline ${program}`, rank: 1 };
}

function subjectOf(program: string, args: readonly string[]): Subject[] | undefined {
  const isFile =
    isScript(program) || (/^[^@].*\/[\w.-]+$/.test(program) && !/^\/(?:usr|bin|opt)\//.test(program));
  if (!isFile) {
    const tool = baseName(program).replace(/(?<=.)@.*/, "");
    if (!/^[a-z][\w.-]*$/i.test(tool)) return undefined;
    const verbs = verbsOf(/^(?:echo|printf)$/.test(tool) ? (args[0]?.split(" ", 2) ?? []) : args);
    return [{ name: [tool, ...verbs].join(" "), rank: plumbing.test(tool) ? 0 : 1 }];
  }
  const inner = args.findIndex((word, index) => isScript(word) && !args[index - 1]?.startsWith("-"));
  if (inner >= 0) return subjectOf(args[inner] ?? "", args.slice(inner + 1));
  const [stem, verbs] = [stemOf(program), verbsOf(args)];
  return [{ name: (wrapper.test(stem) && verbs.length > 0 ? verbs : [stem, ...verbs]).join(" "), rank: 2 }];
}

/** Of a long chain of subcommands, the last is the one that differs. */
function verbsOf(args: readonly string[]): string[] {
  const words = args.filter((word) => !/^(?:--silent|--quiet|--yes|-[sqy])$/.test(word));
  const end = words.findIndex((word) => !isPlain(word));
  const verbs = end < 0 ? words : words.slice(0, end);
  return verbs.length > 2 ? verbs.slice(-1) : verbs;
}

/** `guard`, of `hooks/guard.sh` and of `guard/dist/index.js`. */
function stemOf(path: string): string {
  const steps = path.replace(scriptEnding, "").split("/");
  const tells = (step: string) => /^\w[^$]*$/.test(step) && !/^(?:index|main|dist|src|bin)$/.test(step);
  return steps.findLast(tells) ?? steps.at(-1) ?? path;
}

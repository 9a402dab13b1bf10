import { resolve } from "node:path";
import { matchesWildcard } from "@/lib/claude/dispatch/wildcard";
import { type GitRun, gitRunsIn, type Surroundings } from "./git-runs";

/** The commands that take uncommitted work with them, whoever's that is. */
export type Verb = "checkout" | "switch" | "restore" | "stash" | "reset" | "clean" | "commit";

/** What a git command does to the files that it reaches. A `commit staged` takes only those in the index. */
type Deed = { does: "sweep" | "commit staged"; verb: Verb } | { does: "stage" | "unstage" };

export type GitCommand = Deed & {
  text: string;
  /** Where it ran. */
  folder: string;
  /** The files, folders and patterns to which it is confined. Empty when it takes the whole work tree. */
  paths: string[];
  excluded: string[];
};

export interface Outcome {
  /** All that the script printed. */
  output?: string;
  failed?: boolean;
}

interface Arguments {
  has(...options: string[]): boolean;
  /** Those before any `--`. */
  operands: string[];
  /** Those after it. */
  named: string[];
  output: string;
}

type Reader = (args: Arguments) => (Deed & { specs: string[] }) | false;

const sweep = (verb: Verb, specs: string[] = []) => ({ does: "sweep", verb, specs }) as const;

/** A new branch at HEAD changes no file. */
const staysPut = ({ has, operands: [start = "HEAD"] }: Arguments) =>
  start === "HEAD" && !has("-f", "--force", "--discard-changes");

/** Only git knows a branch from a file, and it says which it was unless told to be quiet. */
const isPath = (operand: string, output: string) =>
  !/^(Switched to|HEAD is now at)/m.test(output) &&
  (/^Updated \d+ paths? from/m.test(output) || /^\.|\/$|\*|\D\.[a-z]\w*$/i.test(operand));

const readers: Record<string, Reader> = {
  checkout(args) {
    const { operands, named, output } = args;
    if (named.length > 0) return sweep("checkout", named);
    if (operands.length > 1 || (operands[0] && isPath(operands[0], output)))
      return sweep("checkout", operands);
    return !staysPut(args) && sweep("checkout");
  },
  switch: (args) => (!staysPut(args) || args.has("--orphan")) && sweep("switch"),
  restore({ has, operands, named }) {
    const specs = [...operands, ...named];
    return has("-S", "--staged") && !has("-W", "--worktree")
      ? { does: "unstage", specs }
      : sweep("restore", specs);
  },
  stash: ({ operands: [action = "push", ...operands], named }) =>
    !["list", "show", "drop", "clear", "create", "store"].includes(action) &&
    sweep("stash", action === "push" ? [...operands, ...named] : []),
  reset({ has, operands, named }) {
    if (has("--hard")) return sweep("reset");
    const specs = [...operands.filter((operand) => !/^(HEAD|@)/.test(operand)), ...named];
    return !has("--soft") && { does: "unstage", specs };
  },
  // `-X` takes only what is ignored. Unlike the others, it keeps to the folder that it runs in.
  clean({ has, operands, named }) {
    const specs = [...operands, ...named];
    return has("-f", "--force") && !has("-n", "-X") && sweep("clean", specs.length > 0 ? specs : ["."]);
  },
  add({ has, operands, named }) {
    const specs = [...operands, ...named];
    const stages = specs.length > 0 || has("-A", "--all", "-u", "--update");
    return stages && !has("-n", "-N", "--intent-to-add") && { does: "stage", specs };
  },
  commit({ has, operands, named }) {
    const specs = [...operands, ...named];
    if (has("-a", "--all") || specs.length > 0) return sweep("commit", specs);
    return { does: "commit staged", verb: "commit", specs };
  },
};

/** For each verb, the letters of the options that take a value. */
const valueLetters: Record<string, string> = {
  checkout: "bB",
  switch: "cC",
  restore: "s",
  stash: "m",
  clean: "e",
  commit: "mFCct",
};
const TAKES_VALUE =
  /^--(message|file|author|date|fixup|squash|template|trailer|cleanup|re(use|edit)-message|source|exclude|orphan|(force-)?create)$/;

function parseArguments({ verb, args }: GitRun, output: string): Arguments {
  const rest = [...args];
  const options: string[] = [];
  const operands: string[] = [];
  for (let arg = rest.shift(); arg !== undefined && arg !== "--"; arg = rest.shift()) {
    if (arg.startsWith("--")) {
      options.push(arg.replace(/=.*/s, ""));
      if (TAKES_VALUE.test(arg)) rest.shift();
    } else if (/^-./.test(arg)) {
      // In a cluster such as `-am`, what follows a letter that takes a value is that value.
      const letters = [...arg.slice(1)];
      const last = letters.findIndex((letter) => valueLetters[verb]?.includes(letter));
      options.push(...letters.slice(0, last + 1 || undefined).map((letter) => `-${letter}`));
      if (last === letters.length - 1) rest.shift();
    } else operands.push(arg);
  }
  return { has: (...names) => names.some((name) => options.includes(name)), operands, named: rest, output };
}

const MOVED = /^(Switched to|HEAD is now at|Updated [1-9]\d* paths? from)/m;
const REFUSED = /^(fatal: |error: (pathspec|Your local|The following untracked))/m;

/** A script's exit status is its last command's, so git's own words say more of what it did. */
const words: Partial<Record<Verb, { done: RegExp; idle?: RegExp }>> = {
  checkout: { done: MOVED, idle: /^Already on /m },
  switch: { done: MOVED, idle: /^Already on /m },
  reset: { done: MOVED },
  clean: { done: /^Removing /m },
  stash: {
    done: /^(Saved working directory|Dropped refs\/stash|CONFLICT)/m,
    idle: /^No local changes to save/m,
  },
  commit: { done: /^\[.+ [\da-f]{7,}\] /m },
};

function tookEffect(deed: Deed, { output = "", failed }: Outcome): boolean {
  if (!("verb" in deed)) return !REFUSED.test(output);
  const { done, idle } = words[deed.verb] ?? {};
  return done?.test(output) || !(failed || REFUSED.test(output) || idle?.test(output));
}

const EXCLUDING = /^:(?:[!^]|\(exclude\))/;

/** What git did to uncommitted work in a shell script that starts in `cwd`, in order. */
export function gitCommandsIn(
  script: string,
  cwd: string | undefined,
  known: Surroundings & Outcome = {},
): GitCommand[] {
  return gitRunsIn(script, cwd, known).flatMap((run) => {
    const { verb, folder } = run;
    const args = parseArguments(run, known.output ?? "");
    const reading =
      Object.hasOwn(readers, verb) && !args.has("-h", "--help", "--dry-run") && readers[verb]?.(args);
    if (!reading || !tookEffect(reading, known)) return [];

    const { specs, ...deed } = reading;
    const included = specs.filter((spec) => !EXCLUDING.test(spec));
    const excluded = specs
      .filter((spec) => EXCLUDING.test(spec))
      .map((spec) => resolve(folder, spec.replace(EXCLUDING, "")));
    const paths = included.some((spec) => /^:|[$`{]/.test(spec))
      ? []
      : included.map((spec) => resolve(folder, spec));
    return { ...deed, text: ["git", verb, ...run.args].join(" "), folder, paths, excluded };
  });
}

/** Whether a file of its work tree is among those that a command is about. */
export function covers({ paths, excluded }: GitCommand, file: string): boolean {
  const names = (path: string) => matchesWildcard(path, file) || matchesWildcard(`${path}/*`, file);
  return (paths.length === 0 || paths.some(names)) && !excluded.some(names);
}

import { dirname, isAbsolute, resolve } from "node:path";
import type { HookEntry, HookOrigin } from "@/domain/hooks/hook";
import type { Surroundings } from "@/lib/claude/settings/hook-script";
import { statOf, textOf } from "@/lib/platform/files";
import { type Call, callsOf, isShell } from "./shell";

/** A hook's command, or a script that it leads to. */
export interface Source {
  /** Undefined for the command. */
  path?: string;
  /** With its comments blanked, so that lines keep their numbers. */
  text: string;
  /** Undefined unless it is shell. */
  calls?: Call[];
  /** The command by which the hook runs it. Undefined for the command itself, and for a script's helpers. */
  runBy?: Call;
}

export interface Sources {
  sources: Source[];
  /** The files whose change could change them, whether or not they exist. */
  paths: string[];
}

/** A larger script is a bundle, in which names mean nothing. */
const MAX_BYTES = 200_000;
const MAX_SCRIPTS = 8;

const RUNNER = /^(?:(?:ba|z|da|k)?sh|source|\.|node|bunx?|deno|npx|tsx|ts-node|uvx?|python[\d.]*|ruby|perl)$/;
const SCRIPT = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl)$/;
const isJavaScript = (path: string, shebang: string) =>
  /\.[cm]?[jt]s$/.test(path) || /node|bun|deno/.test(shebang);

/** Strings are matched too, so that a `#` or `//` inside one is left alone. */
const HASH_COMMENT =
  /(?<comment>^[ \t]*[rR]?(?:""".*?"""|'''.*?''')|(?<![^\s;])#[^\n]*)|"[^"\n]*"|'[^'\n]*'/gms;
const SLASH_COMMENT = /(?<comment>(?<!\S)\/\*.*?\*\/|(?<![:\\])\/\/[^\n]*)|"[^"\n]*"|'[^'\n]*'/gs;

const withoutComments = (text: string, pattern: RegExp) =>
  text.replace(pattern, (whole, comment?: string) => comment?.replace(/[^\n]/g, "") ?? whole);

/** All of a hook's code that can be found without running any. */
export function sourcesOf(hook: HookEntry & HookOrigin, surroundings: Surroundings): Sources {
  const { command = "", args } = hook;
  const line = args
    ? [command, ...args].map((word) => `"${word.replace(/["\\`]/g, "\\$&")}"`).join(" ")
    : command;
  const sources: Source[] = [{ text: withoutComments(line, HASH_COMMENT), calls: callsOf(line) }];
  const paths: string[] = [];
  for (const caller of sources) {
    for (const call of caller.calls ?? []) {
      for (const word of scriptWordsOf(call)) {
        const path = pathOf(word, caller, hook, surroundings);
        if (!path || paths.includes(path) || paths.length === MAX_SCRIPTS) continue;
        paths.push(path);
        const source = readSource(path, call.program);
        if (source) sources.push({ ...source, runBy: caller.path ? undefined : call });
      }
    }
  }
  return { sources, paths };
}

const IMPORT = /(?:require\(|from |import\(?)\s*["'](\.\.?\/[^"'\n]+)["']|^(?:from|import) +\.?([\w.]+)/gm;

/** With the modules of their own that scripts in JavaScript or Python import. */
export function withImports(sources: readonly Source[]): Source[] {
  const all = [...sources];
  for (const { path, text } of all) {
    if (!path) continue;
    for (const [, relative, dotted = ""] of text.matchAll(IMPORT)) {
      const stem = resolve(dirname(path), relative ?? dotted.replaceAll(".", "/"));
      const endings = relative ? ["", ".js", ".ts", "/index.js"] : [".py"];
      const file = endings.map((ending) => stem + ending).find((one) => SCRIPT.test(one) && statOf(one));
      if (!file || all.length >= sources.length + MAX_SCRIPTS || all.some(({ path }) => path === file))
        continue;
      all.push(...[readSource(file, "") ?? []].flat());
    }
  }
  return all;
}

function scriptWordsOf({ program, words, args }: Call): string[] {
  const candidates = RUNNER.test(program) ? args : words.slice(0, words.length - args.length).slice(-1);
  return candidates
    .map(({ text }) => text)
    .filter(
      (text, nth) =>
        !/^-|^\w+=|\n/.test(text) && (SCRIPT.test(text) || (nth === 0 && /\/[\w-]+$/.test(text))),
    );
}

function pathOf(word: string, caller: Source, hook: HookOrigin, { project, home }: Surroundings) {
  const folders: Record<string, string | undefined> = {
    CLAUDE_PROJECT_DIR: project,
    CLAUDE_PLUGIN_ROOT: hook.plugin?.root,
    HOME: home,
  };
  const [, braced, bare, rest = word] = /^(?:\$\{(\w+)[^}]*\}|\$(\w+)|\$\(.*\)|~)\/(.*)/.exec(word) ?? [];
  if (rest.includes("$")) return undefined;
  if (isAbsolute(rest)) return resolve(rest);
  const name = word.startsWith("~") ? "HOME" : (braced ?? bare ?? "");
  // Any other folder is, in a script, nearly always its own, and in a command the project's root.
  const folder = name in folders ? folders[name] : caller.path ? dirname(caller.path) : project;
  return folder && resolve(folder, rest);
}

function readSource(path: string, runner: string): Source | undefined {
  const text = (statOf(path)?.size ?? 0) <= MAX_BYTES && textOf(path)?.replaceAll("\r\n", "\n");
  if (!text || text.includes("\0")) return undefined;
  const [shebang = ""] = /^#!.*/.exec(text) ?? [];
  const isShellScript = /sh\b/.test(shebang) || (!shebang && (isShell(runner) || /\.\w*sh$/.test(path)));
  return {
    path,
    text: withoutComments(text, isJavaScript(path, shebang) ? SLASH_COMMENT : HASH_COMMENT),
    calls: isShellScript ? callsOf(text) : undefined,
  };
}

export function lineAt(text: string, index: number): number {
  let line = 1;
  for (let end = text.indexOf("\n"); end >= 0 && end < index; end = text.indexOf("\n", end + 1)) line++;
  return line;
}

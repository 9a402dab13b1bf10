import { baseName } from "@/domain/text/format";
import { commandsOf, type ShellCommand, type Word } from "@/domain/text/shell-words";

/** A simple command, at whatever depth of a script. */
export interface Call extends ShellCommand {
  /** Less its folder, and less what stands before it, such as `if`, `env A=b` or `timeout 5`. */
  program: string;
  args: Word[];
  /** What its standard input comes from. Undefined when that is the script's own. */
  feed?: Word[];
}

const PREFIX =
  /^(?:if|then|elif|else|while|until|do|!|\{|env|exec|command|nohup|setsid|time|g?timeout|\d+s?|\w+=.*)$/s;
const MAX_DEPTH = 8;

export const isShell = (program: string) => /^(?:ba|z|da|k)?sh$/.test(program);

/** Every command of a script, also those inside `$(…)` and `sh -c '…'`. */
export function callsOf(script: string, within = { line: 1, depth: 0 }, outerFeed?: Word[]): Call[] {
  const calls: Call[] = [];
  let before: Call | undefined;
  for (const command of within.depth > MAX_DEPTH ? [] : commandsOf(script)) {
    const line = within.line + command.line - 1;
    const call = {
      ...command,
      ...programOf(command.words),
      line,
      feed: feedOf(command, before) ?? outerFeed,
    };
    const inner = { line, depth: within.depth + 1 };
    const substituted = [...command.words, ...command.redirections].flatMap(({ expansions }) => expansions);
    const inline = isShell(call.program) ? wordAfter(call, /^-\w*c$/) : undefined;
    calls.push(
      call,
      ...substituted.flatMap((expansion) => callsOf(scriptIn(expansion), inner, outerFeed)),
      ...callsOf(inline ?? "", inner, call.feed),
    );
    before = call;
  }
  return calls;
}

function programOf(words: readonly Word[]): Pick<Call, "program" | "args"> {
  const isPrefix = ({ text }: Word, nth: number) =>
    PREFIX.test(text) || text === "-u" || words[nth - 1]?.text === "-u";
  const start = words.findIndex((word, nth) => !isPrefix(word, nth));
  return { program: baseName(words[start]?.text ?? ""), args: start < 0 ? [] : words.slice(start + 1) };
}

function feedOf({ redirections, piped }: ShellCommand, before: Call | undefined): Word[] | undefined {
  const inputs = redirections.filter(
    ({ operator, text }) => operator.startsWith("<") && text !== "/dev/stdin",
  );
  if (inputs.length > 0) return inputs;
  if (!piped || !before) return undefined;
  return before.program === "cat" && before.args.length === 0 ? before.feed : before.words;
}

/** The commands of a substitution. The default of `${A:-…}` is given as an argument of `:`. */
function scriptIn(expansion: string): string {
  const [, modern, old, fallback] = /^\$\((.*)\)$|^`(.*)`$|^\$\{\w+:?[-=+](.*)\}$/s.exec(expansion) ?? [];
  return modern ?? old ?? (fallback ? `: ${fallback}` : "");
}

export function wordAfter({ args }: Call, option: RegExp): string | undefined {
  const place = args.findIndex(({ text }) => option.test(text));
  return place < 0 ? undefined : args[place + 1]?.text;
}

/** The names of the variables that these words expand, `1` for the first argument. */
export const variablesIn = (words: readonly Word[]) =>
  words.flatMap(({ expansions }) => expansions.flatMap((text) => /^\$\{?#?(\w+)/.exec(text)?.[1] ?? []));

const jqValues: Record<string, number> = { "--arg": 2, "--argjson": 2, "--slurpfile": 2, "--rawfile": 2 };

/** The filter of a `jq` that reads its standard input. */
export function jqFilterOf({ program, args }: Call): string | undefined {
  if (program !== "jq" || args.some(({ text }) => /^-[a-z]*n[a-z]*$|^--null-input$/.test(text)))
    return undefined;
  const isValue = (nth: number) =>
    [1, 2].some((back) => (jqValues[args[nth - back]?.text ?? ""] ?? 0) >= back);
  const [filter, file] = args.filter(({ text }, nth) => !text.startsWith("-") && !isValue(nth));
  return file && file.text !== "/dev/stdin" ? undefined : filter?.text;
}

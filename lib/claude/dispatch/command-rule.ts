import { commandsOf } from "@/domain/text/shell-words";
import type { Has } from "./client";
import { matchesWildcard } from "./wildcard";

const KEYWORD = /^(?:[!{}]|if|then|elif|else|fi|while|until|do|done|for|case|esac|function|\[\[?)$/;
const WRAPPER =
  /^(?:timeout|time|nice|nohup|stdbuf|env|command|builtin|exec|eval|noglob|sudo|xargs|watch|sh|bash)$/;
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;
const QUOTED = /'[^']*'|"[^"\\$`]*"/g;
/** What is left of a plain command line once its quoted text is taken out. */
const PLAIN = /^[\p{L}\p{N} \t\n_.,:;/@%+=&|<>*?~-]*$/u;
const LONGEST = 10_000;

const oneSpace = (text: string) => text.replace(/[ \t]+/g, " ");

/**
 * Whether one of a line's commands matches the inside of `Bash(…)`. The client runs the hook anyway for a line that
 * its own parser finds too hard, so only a plain line can be said not to match.
 */
export function matchesCommand(rule: string, line: string, has: Has): boolean | null {
  const commands = [...commandsOf(line)];
  const prefix = /^(.+):\*$/.exec(has("if-loose-spaces") ? oneSpace(rule) : rule)?.[1];
  const starts = has("if-xargs") ? ["", "xargs "] : [""];
  const isMatch = (text: string) =>
    starts.some((start) =>
      prefix === undefined
        ? matchesWildcard(oneSpace(start + rule.trim()), oneSpace(text))
        : `${text} `.startsWith(`${start}${prefix} `),
    );

  let isPlain = line.length <= LONGEST && PLAIN.test(line.replace(QUOTED, "")) && !line.includes("<<");
  for (const { words, unclosed } of commands) {
    const texts = words.map(({ text }) => text);
    const matchesFrom = (word: number) => isMatch(texts.slice(word).join(" "));
    const found = texts.findIndex((text) => !KEYWORD.test(text) && !ASSIGNMENT.test(text));
    const name = found < 0 ? texts.length : found;
    if (found >= 0 && matchesFrom(name)) return true;
    if (!isPlain) continue;
    // Clients differ in which wrappers they see through, and in whether they try the assignments too.
    const isWrapped = WRAPPER.test(texts[name] ?? "") && texts.some((_, word) => matchesFrom(word));
    const isCompound = texts.slice(0, name).some((text) => KEYWORD.test(text));
    isPlain = !unclosed && !isCompound && !isWrapped && !matchesFrom(0);
  }
  return isPlain ? false : null;
}

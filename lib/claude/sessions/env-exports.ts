import type { Assignment } from "@/domain/sessions/env";
import { commandsOf, type Word } from "@/domain/text/shell-words";

export interface EnvScript {
  /** Each distinct name and value once, in the order of their first lines. */
  exports: Assignment[];
  /** The first line that a shell would choke on or misread, as when two writes ran into each other. */
  tornLine?: number;
}

type Value = Pick<Assignment, "value" | "expands" | "extends">;

const keywords = new Set(["if", "then", "elif", "else", "do", "{", "!"]);
const ASSIGNMENT = /^([A-Za-z_]\w*)(?:(\+?)=(.*))?$/s;

/** What sourcing an env file would export, read without running it. Every branch counts as taken. */
export function readExports(script: string): EnvScript {
  const found = new Map<string, Assignment>();
  const values = new Map<string, Value>();
  const exported = new Set(["PATH"]);
  let exportsAll = false;
  let tornLine: number | undefined;

  function assign(word: Word, line: number, exporting: boolean): void {
    const [, name = "", plus, text] = ASSIGNMENT.exec(word.text) ?? [];
    if (text !== undefined) values.set(name, readValue(name, text, word, Boolean(plus)));
    if (exporting) exported.add(name);
    const value = values.get(name);
    if (!value || !exported.has(name)) return;

    const key = `${name}=${value.value}`;
    const first = found.get(key) ?? { name, ...value, line, count: 0 };
    found.set(key, { ...first, lastLine: line, count: first.count + 1 });
  }

  for (const { line, words: all, unclosed } of commandsOf(script.replaceAll("\r\n", "\n"))) {
    const words = all.slice(all.findIndex(({ text }) => !keywords.has(text)));
    const [command, ...rest] = words.map(({ text }) => text);
    const flags = rest.filter((text) => text.startsWith("-")).join("");
    const isExport =
      command === "export"
        ? !/[nf]/.test(flags)
        : (command === "declare" || command === "typeset") && flags.includes("x");
    const operands = isExport ? words.slice(1).filter(({ text }) => !text.startsWith("-")) : words;

    if (unclosed || (isExport && operands.some(isTorn))) tornLine ??= line;
    if (unclosed) break;
    if (isExport) {
      for (const word of operands) if (ASSIGNMENT.test(word.text)) assign(word, line, true);
    } else if (words.every(({ text }) => ASSIGNMENT.exec(text)?.[3] !== undefined)) {
      for (const word of words) assign(word, line, exportsAll);
    } else if (command === "set") {
      const [, sign] = /(?:^| )([+-])(?:o allexport|[a-z]*a)/.exec(rest.join(" ")) ?? [];
      if (sign) exportsAll = sign === "-";
    }
  }
  return { exports: [...found.values()], tornLine };
}

function readValue(name: string, text: string, { expansions }: Word, appends: boolean): Value {
  const itself = new RegExp(`\\$\\{?${name}\\b`);
  return {
    value: appends ? `\${${name}}${text}` : text,
    expands: appends || expansions.length > 0,
    extends: appends || expansions.some((expansion) => itself.test(expansion)),
  };
}

/** An operand that is no variable, or that runs into the next line's `export` for want of a newline. */
const isTorn = ({ text, expansions }: Word, index: number, operands: Word[]) =>
  ASSIGNMENT.test(text)
    ? /[^=/_.-]export$/.test(text) && index < operands.length - 1
    : expansions.length === 0;

import { basename, join, resolve } from "node:path";
import { commandsOf } from "@/domain/text/shell-words";
import { isCode } from "./files";

/** Text that a command line sends to a file, or hands to a script. */
export interface ShellWrite {
  kind: "write" | "command";
  /** Empty where the command line does not show it. */
  text: string;
  file?: string;
  /** As it is spelt, which is all that is known of a path with an expansion in it. */
  target?: string;
  command?: string;
}

const DOCUMENT = /<<-?[ \t]*["'\\]?(\w+)[^\n]*\n(.*?)^\t*\1$/gms;
const SHELL = /^(?:ba|z|da)?sh$/;
const INTERPRETER = /^(?:node|python[\d.]*|ruby|perl)$/;

/** What a command line writes, and the files that it changes or removes, as far as it plainly shows. */
export function readCommandLine(script: string, cwd: string): { writes: ShellWrite[]; changed: string[] } {
  const documents = Array.from(script.matchAll(DOCUMENT), ([, , body = ""]) => body);
  const writes: ShellWrite[] = [];
  const changed: string[] = [];
  let [folder, flowing] = [cwd, ""];

  function pathOf(target: string): string | undefined {
    const path = target.replace(/^\$\{?(?:CLAUDE_PROJECT_DIR|PWD)\}?\//, "");
    // Where an expansion leads is not known, and a wrong path is worse than none.
    return !path || /[$`~*?{]/.test(path) ? undefined : resolve(folder, path);
  }
  function write(target: string, text: string): void {
    if (target.startsWith("/dev/")) return;
    const file = pathOf(target);
    writes.push({ kind: "write", text, file, target });
    if (file) changed.push(file);
  }

  for (const { words, redirections, piped } of commandsOf(script)) {
    const [program = "", ...args] = words.map(({ text }) => text);
    const operands = args.filter((word) => !word.startsWith("-"));
    if (program === "cd") folder = resolve(folder, operands[0] ?? "");

    const input = redirections.flatMap(({ operator, text }) =>
      operator === "<<<" ? text : operator.startsWith("<<") ? (documents.shift() ?? "") : [],
    );
    const printed = /^(?:echo|printf|jq)$/.test(program) ? operands.join(" ").replace(/%s/g, " ") : "";
    flowing = [piped ? flowing : "", printed, ...input].join("\n").trim();

    for (const { operator, text } of redirections) if (/^>[>|]?$/.test(operator)) write(text, flowing);
    if (/^(?:tee|touch)$/.test(program)) for (const target of operands) write(target, flowing);
    // A folder can be a lock.
    if (program === "mkdir")
      writes.push(...operands.map((name) => ({ kind: "write" as const, text: "", file: pathOf(name) })));
    changed.push(...alteredBy(program, args).flatMap((name) => pathOf(name) ?? []));

    const [source = "", place = ""] = operands;
    if (/^(?:mv|cp)$/.test(program) && operands.length === 2) {
      const from = pathOf(source);
      const nth = writes.findLastIndex(({ file }) => file && file === from);
      const text = writes[nth]?.text ?? "";
      if (program === "mv" && from) {
        // What was written only to be moved is no file of its own.
        if (nth >= 0) writes.splice(nth, 1);
        if (changed.includes(from)) changed.splice(changed.indexOf(from), 1);
        else changed.push(from);
      }
      write(place.endsWith("/") ? join(place, basename(source)) : place, text);
    }

    const isInline = args.slice(0, args.indexOf(source)).some((word) => /^-(?:[a-z]?[ce]|-eval)$/.test(word));
    const code = isInline ? source : operands.length === 0 ? flowing : undefined;
    if (code !== undefined && SHELL.test(program)) {
      const inner = readCommandLine(code, folder);
      writes.push(...inner.writes);
      changed.push(...inner.changed);
    } else if (code !== undefined && INTERPRETER.test(program)) {
      for (const { target, text } of writtenByProgram(code)) write(target, text);
    } else {
      const isRunner = SHELL.test(program) || INTERPRETER.test(program);
      const [command = "", ...given] = isRunner ? operands : [program, ...operands];
      if (isCode(command) || command.includes("/"))
        writes.push({ kind: "command", text: given.join(" "), command });
    }
  }
  return { writes, changed };
}

/** The files that a program removes, or edits in place. */
function alteredBy(program: string, args: readonly string[]): string[] {
  const isInPlace =
    /^(?:sed|perl)$/.test(program) && args.some((word) => /^-(?:[Enpr]*i|-in-place)/.test(word));
  if (program !== "rm" && !isInPlace) return [];
  const namesScript = (word = "") => isInPlace && /^-[a-zA-Z]*[ef]$/.test(word);
  const operands = args.filter((word, nth) => word && !word.startsWith("-") && !namesScript(args[nth - 1]));
  return isInPlace && !args.some(namesScript) ? operands.slice(1) : operands;
}

const WRITES = /(?<!std(?:out|err)\.)\b(?:write\w*|appendFile\w*|dump)\s*\(/;
const LITERAL = /("""|'''|["'`])((?:\\.|[^\\])*?)\1/gs;
const TARGET =
  /(?:write|append)File\w*\(\s*["']([^"']+)["']\s*,|\(\s*["']([^"']+)["']\s*(?:,\s*["'][wa]b?["']|\)\.write_)/;

/** What a few lines of Python or JavaScript write is in their strings. */
function writtenByProgram(code: string): { target: string; text: string }[] {
  if (!WRITES.test(code)) return [];
  const literals = Array.from(code.matchAll(LITERAL), ([, , text = ""]) => text);
  const [, given, opened] = TARGET.exec(code) ?? [];
  const target = given ?? opened;
  const text = literals.filter((literal) => literal !== target).join("\n");
  // With its path in a variable, it may well be rewriting code.
  return target || !literals.some(isCode) ? [{ target: target ?? "", text }] : [];
}

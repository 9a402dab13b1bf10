export interface Word {
  /** Without its quotes. Expansions stay as they were written, since nothing is run. */
  text: string;
  /** The expansions in it: `$HOME`, `${A:-b}`, `$(date)`. */
  expansions: string[];
}

export interface ShellCommand {
  line: number;
  words: Word[];
  /** Each with its operator, such as `>>` or `<<<`. */
  redirections: (Word & { operator: string })[];
  /** It follows a `|`. */
  piped: boolean;
  /** Where each `(` that it stands in opens, the outermost first. */
  subshells: readonly number[];
  /** The script ends inside one of its quotes or substitutions. */
  unclosed: boolean;
}

/** A whole here-document, whose quotes and brackets are only text. */
const DOCUMENT = /<<-?[ \t]*['"\\]?([A-Za-z_]\w*)['"]?\n(?:[^\n]*\n)*?\t*\1(?=[\n)])/y;

/** Splits a script into simple commands, as a shell does before it runs them. */
export function* commandsOf(script: string): Generator<ShellCommand> {
  let at = 0;
  let unclosed = false;

  /** Moves past what `pattern`, which is sticky, matches here. */
  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(script);
    if (match) at = pattern.lastIndex;
    return match;
  }

  function takeBracketed(open: string, close: string): void {
    for (let depth = 1; depth > 0; ) {
      const [piece] = take(DOCUMENT) ?? take(/\\.|'[^']*'|"[^"(){}]*"|./sy) ?? [];
      if (piece === undefined) {
        unclosed = true;
        return;
      }
      depth += Number(piece === open) - Number(piece === close);
    }
  }

  function takeExpansion(word: Word): string | undefined {
    const start = at;
    if (take(/\$\(/y)) takeBracketed("(", ")");
    else if (take(/\$\{/y)) takeBracketed("{", "}");
    else if (take(/`(?:\\.|[^`\\]+)*/sy)) unclosed ||= !take(/`/y);
    else if (!take(/\$(?:[A-Za-z_]\w*|[\d$?!#@*-])/y)) return undefined;
    const expansion = script.slice(start, at);
    word.expansions.push(expansion);
    return expansion;
  }

  function takeDoubleQuoted(word: Word): string {
    let text = "";
    while (!take(/"/y)) {
      const piece =
        take(/\\(?:\n|([$`"\\]))/y)?.[0].replace(/^\\\n?/, "") ??
        takeExpansion(word) ??
        take(/[^"$`\\]+|./sy)?.[0];
      if (piece === undefined) {
        unclosed = true;
        break;
      }
      text += piece;
    }
    return text;
  }

  function takePiece(word: Word): string | undefined {
    if (take(/"/y)) return takeDoubleQuoted(word);
    const [quoted, body = "", close] = take(/'([^']*)('?)/y) ?? take(/\$'((?:\\.|[^'\\]+)*)('?)/sy) ?? [];
    if (quoted) {
      unclosed ||= !close;
      return quoted.startsWith("$") ? decodeEscapes(body) : body;
    }
    return (
      take(/\\.?/sy)?.[0].replace(/^\\\n?/, "") ??
      takeExpansion(word) ??
      take(/[^ \t\n;&|()<>'"$`\\]+|\$/y)?.[0]
    );
  }

  function takeWord(): Word | undefined {
    const word: Word = { text: "", expansions: [] };
    const start = at;
    for (let piece = takePiece(word); piece !== undefined; piece = takePiece(word)) word.text += piece;
    return at > start ? word : undefined;
  }

  /** A here-document's lines are some command's input, however much they look like commands. */
  function skipDocument(end: string): void {
    while (at < script.length && take(/\t*([^\n]*)\n?/y)?.[1] !== end);
  }

  const documents: string[] = [];
  let subshells: readonly number[] = [];
  for (let line = 1, piped = false; at < script.length; ) {
    const start = at;
    const words: Word[] = [];
    const redirections: ShellCommand["redirections"] = [];
    for (;;) {
      take(/(?:[ \t]|\\\n)*(?:#[^\n]*)?/y);
      const [, redirection] = take(/\d*(<<<|<<-?|[<>][>&|]?)[ \t]*/y) ?? [];
      const word = takeWord();
      if (!word) break;
      if (redirection) redirections.push({ ...word, operator: redirection });
      else words.push(word);
      if (redirection === "<<" || redirection === "<<-") documents.push(word.text);
    }
    const [separator] = take(/\|\||./sy) ?? [];
    if (separator === "\n") documents.splice(0).forEach(skipDocument);
    if (words.length > 0) yield { line, words, redirections, piped, subshells, unclosed };
    if (separator === "(") subshells = [...subshells, at];
    if (separator === ")") subshells = subshells.slice(0, -1);
    if (words.length > 0 || separator === "|") piped = separator === "|";
    line += script.slice(start, at).split("\n").length - 1;
  }
}

const escapes: Record<string, string> = {
  a: "\x07",
  b: "\b",
  e: "\x1b",
  E: "\x1b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** The inside of `$'…'`, which `printf %q` and direnv write. Its numbers are bytes of UTF-8. */
const decodeEscapes = (text: string) =>
  text.replace(/(?:\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}))+|\\(.)/gs, (run, letter?: string) => {
    if (letter) return escapes[letter] ?? (`\\'"?`.includes(letter) ? letter : run);
    const codes = run.split("\\").slice(1);
    const bytes = codes.map((code) => Number(code.startsWith("x") ? `0${code}` : `0o${code}`));
    return Buffer.from(bytes).toString();
  });

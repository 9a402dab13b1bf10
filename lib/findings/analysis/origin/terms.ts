import { fillers, stockWords } from "./vocabulary";

/** A word that says something, whatever its case or ending. */
export interface Term {
  key: string;
  /** How unlikely a stranger is to use it: 1 for an ordinary word. */
  weight: number;
  start: number;
  end: number;
  line: number;
}

/** A longer text is read at its two ends, which is where a hook cuts. */
const MAX_CHARS = 24_000;

const escapes: Record<string, string> = { n: "\n", r: "", t: " " };
const entities: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", "#39": "'" };

/** A text less what JSON, XML, a shell or a terminal did to it on its way. */
export const unescaped = (text: string) =>
  (text.length > MAX_CHARS ? `${text.slice(0, MAX_CHARS * 0.75)}\n${text.slice(-MAX_CHARS / 4)}` : text)
    .replace(/\\+(?:u([\da-f]{4})|([nrt])|(?=["'`$/]))/gi, (whole, code?: string, letter?: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : letter ? (escapes[letter] ?? whole) : "",
    )
    .replace(/&(\w+|#39);/g, (whole, name: string) => entities[name] ?? whole)
    .replace(/\p{Cc}\[[\d;]*m/gu, "")
    .normalize();

const toolOutput = [
  // git log, git status, git diff --stat
  /^(?:.*: )?[\s*|-]*(?=[a-f]*\d)[\da-f]{7,12} \S/,
  /^(?:.*: )?\s*(?:[MADRU?]{1,2} +\S+$|(?:modified|new file|deleted|renamed): )/,
  /^\s*\S+ +\| +\d+ [+-]*$/,
  // A compiler, a linter, a test runner
  /\w\.\w+(?::\d+|\(\d+,\d+\)|", line \d+|: line \d+)/,
  /^\s*(?:\d+:\d+ +\w|>? *\d+ +[|│]|\[warn\] |(?:FAIL(?:ED)?|PASS|[✓✔✗✕×●]) |(?:E +)?\w+(?:Error|Exception): )/,
];

/** Blanks the lines that a tool printed about the work tree. They are true whichever session asks. */
export const withoutToolOutput = (text: string) =>
  text.replace(/.+/g, (line) =>
    toolOutput.some((shape) => shape.test(line.slice(0, 300))) ? " ".repeat(line.length) : line,
  );

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+`;
const TOKEN = new RegExp(String.raw`\n|([${UNSPACED}])|${LETTERS}(?:[-_./]+${LETTERS})*`, "gu");

const stemOf = (word: string) =>
  word.length > 3
    ? word.replace(/(?:ies|ied|ing|ions?|ed|es|(?<!s)s|e|y)$/, "").replace(/(.)\1$/, "$1")
    : word;

const [filler, stock] = [new Set(fillers), new Set(stockWords.map(stemOf))];

/** Paths and numbers are left out: everybody in a repository has the same paths, and counters move. */
export function termsOf(text: string): Term[] {
  const terms: Term[] = [];
  let line = 0;
  for (const { 0: token, 1: unspaced, index: start } of text.matchAll(TOKEN)) {
    if (token === "\n") line++;
    const word = token.toLowerCase();
    if (filler.has(word) || /[./]/.test(word) || !/\p{L}/u.test(word)) continue;
    const key = stemOf(word);
    const weight = unspaced || stock.has(key) || key.length < 2 ? 1 / 3 : 1;
    terms.push({ key, weight, start, end: start + token.length, line });
  }
  return terms;
}

/** A word that is used twice is no more proof than once. */
export function weightOf(terms: readonly Term[]): number {
  const weights = new Map(terms.map(({ key, weight }) => [key, weight]));
  return Math.round([...weights.values()].reduce((total, weight) => total + weight * 3, 0)) / 3;
}

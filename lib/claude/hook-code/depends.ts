/** What the way to a line shows of a file: that it is there, that it is not, or only that it was asked about. */
type Knowledge = "present" | "absent" | "asked" | undefined;

interface Line {
  text: string;
  indent: number;
  /** The line that opens its block. For an `else`, the branch before. */
  above?: Line;
}

/** More than this is a framework, through which lines cannot be followed. */
const MAX_CHARS = 100_000;
/** A name may be used above the line that gives it, as when a module's code follows the script's. */
const PASSES = 3;
const MIN_PHRASE_CHARS = 6;

const ELSE = /^\s*(?:\}\s*)?(?:else|elif|except|catch)\b/;
const FUNCTION =
  /^\s*(?:export +)?(?:async +)?(?:(?:def|function) +(\w+)|(\w+) *\(\) *\{|(?:const +|exports\.)(\w+) *=.*(?:=>|function))/;
const ASSIGNED = /(\b\w+|\{[\w\s,:]+\}) *\+?=(?![=>~])|\b(?:as|for|read(?: -r)?) +(\w+)/g;
const CONDITION = /\b(?:if|elif|case|while|for|switch|with|try)\b|&&|\|\|/;
const EXISTS = /\s-[efsd] |exists|is_?file/i;
const NEGATED = /!(?!=)|\bnot\b/;
const LEAVES = /\b(?:return|continue|exit\b(?![ (]*[12]))/;

const QUOTED = /["'`].*/;
const BETWEEN_PHRASES = /["'`{}]|\$\w*|\\n?|%\w/;
const HERE_DOCUMENT = /<<-?[ \t]*["'\\]?(\w+).*?^\t*\1$/gms;
const CONTINUATION = /(?<=[(,=\\]|&&|\|\|)\n\s*|\n[ \t]*(?=[).?:]\S|\) |&&|\|\||(?:and|or) )/g;

const mentions = (text: string, names: ReadonlySet<string>) =>
  (text.match(/\w+/g) ?? []).some((word) => names.has(word));

/** A statement that goes over several lines is taken as one. */
function linesOf(code: string): Line[] {
  const joined = code.replace(HERE_DOCUMENT, (text) => text.replaceAll("\n", '"')).replace(CONTINUATION, " ");
  const open: Line[] = [];
  return (joined.match(/^[ \t]*\S.*/gm) ?? []).map((text) => {
    const indent = text.search(/\S/);
    const limit = ELSE.test(text) ? indent + 1 : indent;
    while ((open.at(-1)?.indent ?? -1) >= limit) open.pop();
    const line = { text, indent, above: open.at(-1) };
    open.push(line);
    return line;
  });
}

/** The variables that a line sets, and the function that it is in. */
function namesGivenBy(line: Line): string[] {
  const names = Array.from(line.text.matchAll(ASSIGNED), ([, left, bound]) => left ?? bound ?? "");
  for (let outer: Line | undefined = line; outer; outer = outer.above)
    names.push(FUNCTION.exec(outer.text)?.slice(1).join("") ?? "");
  return (names.join(" ").match(/\w+/g) ?? []).filter((name) => name !== "main");
}

const opposite = (known: Knowledge): Knowledge =>
  known === "present" ? "absent" : known === "absent" ? "present" : known;

/** What a line's own condition shows, given a test for the clauses that are about the file. */
function testedBy({ text }: Line, isAbout: (clause: string) => boolean): Knowledge {
  const parts = text.split(/(&&|\|\||\band\b|\bor\b|;)/);
  const nth = parts.findLastIndex((clause) => isAbout(clause) && EXISTS.test(clause));
  if (nth < 0 || !CONDITION.test(text)) return isAbout(text) ? "asked" : undefined;
  const isFallback = parts.slice(nth).includes("||") && !/\bif\b/.test(text);
  return NEGATED.test(parts[nth] ?? "") === isFallback ? "present" : "absent";
}

/** The lines that run only with the file there, or by what is in it. */
function linesBehind(lines: readonly Line[], name: string, handles: Set<string>): Set<Line> {
  const isAbout = (text: string) => text.includes(name) || mentions(text, handles);
  const known = new Map<Line | undefined, Knowledge>();
  const behind = new Set<Line>();
  let gate: Line | undefined;
  for (const line of lines) {
    const { text, above, indent } = line;
    // A `return` ends no more than its function.
    if (gate && indent === 0 && gate.indent > 0 && !/exit/.test(gate.text)) gate = undefined;
    const outer = above?.indent === indent ? opposite(known.get(above)) : known.get(above);
    // A function's first line has its name, which says nothing of the lines in it.
    const own = FUNCTION.test(text) && !text.includes(name) ? undefined : testedBy(line, isAbout);
    const here = own === "asked" ? (outer ?? own) : (own ?? outer);
    known.set(line, here);
    // Without the file, what is tried fails.
    if (here && /^\s*try\b/.test(above?.text ?? "")) known.set(above, "asked");
    if (here || isAbout(text)) for (const given of namesGivenBy(line)) handles.add(given);
    // To leave where the file is there makes it a pass, without which the hook goes on all the same.
    if (here && here !== "present" && LEAVES.test(text)) gate = line;
    if (gate || (here && here !== "absent")) behind.add(line);
  }
  return behind;
}

/**
 * Whether the code plainly says a text with or without the file of a name: it only logs by that file, say, or is
 * let off by it. It goes by indentation and names, so as to serve any language, and in doubt answers no.
 */
export function saysRegardless(code: string, said: string, name: string): boolean {
  if (code.length > MAX_CHARS || !code.includes(name)) return false;
  const lines = linesOf(code);
  const isPhrase = (piece: string) =>
    piece.length >= MIN_PHRASE_CHARS && piece.includes(" ") && said.includes(piece);
  const spelling = lines.filter(({ text }) => text.match(QUOTED)?.[0].split(BETWEEN_PHRASES).some(isPhrase));
  const messages = new Set(spelling.flatMap(namesGivenBy));
  const speaking = [...spelling, ...lines.filter(({ text }) => mentions(text, messages))];

  const handles = new Set<string>();
  const passes = Array.from({ length: PASSES }, () => linesBehind(lines, name, handles));
  return speaking.length > 0 && !speaking.some((line) => passes.some((behind) => behind.has(line)));
}

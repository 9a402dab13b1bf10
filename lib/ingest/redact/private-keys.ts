import { base64Runs } from "./runs";
import { matchAt, type Span, spanOf } from "./spans";
import { looksGenerated } from "./values";

/*
 * A key comes numbered, quoted, marked as a diff, or with its first lines cut off. So it is found by its lines
 * of base64 and not by its markers, and what stands between and after those lines stays.
 */

const MARKER = String.raw`-{4,5} ?(?<edge>BEGIN|END) (?<what>[A-Z\d ]{1,48}?) ?-{4,5}`;
const PIECES = new RegExp(String.raw`${MARKER}|(?!(?<=\\)[nrt])[A-Za-z\d+/]{16}[A-Za-z\d+/]*={0,2}`, "g");

/** Room for a file's name or a log's time before each line, and for the headers of an encrypted key. */
const MAX_GAP = 240;
const LINE_BREAK = String.raw`(?:\r?\n|(?:\\+r)?\\+n)`;
const ONLY_A_BREAK = new RegExp(`^(?:${LINE_BREAK}| )*$`);
const ENDS_LINE = String.raw`(?=[ "'\x60,;+.)\]]{0,6}\\?(?:${LINE_BREAK}|$)| -{5}END)`;
const AT_LINE_END = new RegExp(ENDS_LINE, "y");
/** What may come before a line of a key: nothing, a number, a file's name, a comment's mark, a quote. */
const AT_LINE_START = /(?<=(?:^|\n|\\n|[→\t|]|\b\d{1,7}[:-]|[\w.]:(?=\S))[ "'`#>*+-]{0,40})/y;
/** The last line is of any length. */
const LAST_LINE = new RegExp(
  String.raw`(?:[ "'\x60,+.]{0,6}\\?${LINE_BREAK}(?:[ "',+.]{0,6}\n)?(?:[^\n]{0,200}?[^A-Za-z\d+/\\\n])??| )(?<secret>[A-Za-z\d+/]{1,76}={0,2})${ENDS_LINE}`,
  "dy",
);
const END_FOLLOWS = /[^\n]{0,12}\n?[^\n]{0,200}?-{4,5} ?END /y;

/** PEM, OpenSSH and MIME wrap at 64, 70 and 76 characters, and a diff adds its `+`. */
function isKeyLine(text: string, { start, end }: Span): boolean {
  const line = text.slice(start, end);
  const length = line.length - Number(line.startsWith("+") && line.length % 2 === 1);
  return (
    [64, 70, 76].includes(length) &&
    /[G-Z]/.test(line) &&
    /[g-z]/.test(line) &&
    looksGenerated(line) &&
    matchAt(AT_LINE_START, text, start) !== null &&
    matchAt(AT_LINE_END, text, end) !== null
  );
}

function lastLineAfter(text: string, index: number): Span | undefined {
  const match = matchAt(LAST_LINE, text, index);
  if (!match) return undefined;
  const [line, span] = [match.groups?.secret ?? "", spanOf(match)];
  const isLast = line.endsWith("=") || looksGenerated(line) || matchAt(END_FOLLOWS, text, span.end);
  return isLast ? span : undefined;
}

const LINE_BEFORE_END = new RegExp(
  String.raw`(?<![\w+/])(?<secret>[A-Za-z\d+/]{2,76}={0,2})[ "',+]{0,4}${LINE_BREAK}[^A-Za-z]{0,20}$`,
  "d",
);

/** For a text that starts with the very end of a key. */
function lastLineBefore(text: string, marker: number): Span | undefined {
  const from = Math.max(0, marker - 120);
  const match = LINE_BEFORE_END.exec(text.slice(from, marker));
  const line = match?.groups?.secret ?? "";
  return match && (/\w=+$/.test(line) || looksGenerated(line)) ? spanOf(match, from) : undefined;
}

export function findPrivateKeys(text: string): Span[] {
  if (!text.includes("PRIVATE KEY") && base64Runs(text).length === 0) return [];
  const spans: Span[] = [];
  /** The last piece of the block that is being read. `marker` is its first line, until a body proves it a key. */
  let block: { end: number; isPrivate: boolean; marker?: Span } | undefined;

  function add(span: Span): void {
    const last = spans.at(-1);
    if (last && span.start - last.end < 12 && ONLY_A_BREAK.test(text.slice(last.end, span.start))) {
      last.end = Math.max(last.end, span.end);
    } else spans.push(span);
  }

  function addLastLine(): void {
    const line = block?.isPrivate && lastLineAfter(text, block.end);
    if (!line || !block || (block.marker && !matchAt(END_FOLLOWS, text, line.end))) return;
    if (block.marker) add(block.marker);
    add(line);
    block.marker = undefined;
  }

  for (const piece of text.matchAll(PIECES)) {
    const span = spanOf(piece);
    const { edge, what = "" } = piece.groups ?? {};
    const lone = !block && edge === "END" && what.includes("PRIVATE") && lastLineBefore(text, span.start);
    if (lone) add(lone);
    if (block && (edge || span.start - block.end > MAX_GAP)) {
      addLastLine();
      if (edge === "END" && block.isPrivate && !block.marker) add(span);
      block = undefined;
    }
    if (edge === "BEGIN") block = { end: span.end, isPrivate: /PRIVATE|STATIC/.test(what), marker: span };
    if (edge) continue;

    const isBody = block && (looksGenerated(piece[0]) || piece[0].length >= 60);
    // Under another marker is a certificate or a public key. With none, only a full line starts a key.
    if (block?.isPrivate === false && isBody) block.end = span.end;
    else if ((isBody && continuesKey(text, span)) || isKeyLine(text, span)) {
      if (block?.marker) add(block.marker);
      add(span);
      block = { end: span.end, isPrivate: true };
    }
  }
  addLastLine();
  return spans;
}

/** A hash or an id that merely stands near a key, or near a mention of one, is no part of it. */
function continuesKey(text: string, { start, end }: Span): boolean {
  const isHashOrName = /^[a-f\d]+$/i.test(text.slice(start, end)) || /[_.]/.test(text.charAt(end));
  return !isHashOrName || /-{5}(?:\s|\\n)*$/.test(text.slice(Math.max(0, start - 12), start));
}

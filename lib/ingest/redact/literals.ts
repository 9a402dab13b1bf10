import { matchAt, type Span } from "./spans";
import { JUDGED_LENGTH } from "./values";

/* Where a value starts and ends, in any language, and in JSON text, where quotes and line breaks are escaped. */

const OPENING = /[bruf@$NE]?(?<quote>\\{0,7}(?:"""|'''|["'`]))/y;
const LONGEST_QUOTED = 4096;
/** What follows a quote that closes a string, as in `input("Password: ")`. */
const AFTER_A_STRING = /^(?:\s|[,;:)\]}]+(?:\s|$)|[+.,][\w$.()[\]]+[+.,)]$|\)[;.])/;

export const isQuoteAt = (text: string, index: number) => matchAt(OPENING, text, index) !== null;

/** What stands between the quote at `index` and the same quote, or else the end of the line. */
export function quotedAt(text: string, index: number): Span | undefined {
  const opening = matchAt(OPENING, text, index);
  const quote = opening?.groups?.quote;
  if (!opening || !quote) return undefined;
  const start = index + opening[0].length;
  let end = start;
  while (end < text.length && end - start < LONGEST_QUOTED && text[end] !== "\n") {
    if (text.startsWith(quote, end)) break;
    end += text[end] === "\\" && text[end + 1] !== "\n" ? 2 : 1;
  }
  end = Math.min(end, text.length);
  const value = text.slice(start, end);
  const isWhole = text.startsWith(quote, end) || /^[\w+/]\S{5,}\r?$/.test(value);
  return isWhole && !AFTER_A_STRING.test(value) ? { start, end } : undefined;
}

/** Punctuation belongs to a bare value while more of the value follows it. */
const bareUpTo = (most: number, next: string) =>
  new RegExp(
    String.raw`(?:[^\s"'\x60\\&;,)}\]<]|[&;,)}\]](?![&;:,)}\]]{0,4}(?:[\s"'\x60\\]|$)${next})|<(?!/)|(?<=\w)["'\x60](?=\w)|\\(?![nrt"'\\\s])){1,${most}}`,
    "y",
  );
const NEXT_PAIR = String.raw`|[\w.-]{1,40}=|[A-Z][a-z]+ \w{1,20}=`;
const bare = {
  inList: { start: bareUpTo(JUDGED_LENGTH, NEXT_PAIR), whole: bareUpTo(100_000, NEXT_PAIR) },
  alone: { start: bareUpTo(JUDGED_LENGTH, ""), whole: bareUpTo(100_000, "") },
};

/**
 * A value with no quotes. `inList`, as in a query or a connection string, it ends where the next pair starts.
 * Only as much is read as is judged, until the whole is asked for.
 */
export function bareAt(text: string, index: number, setting: keyof typeof bare) {
  const start = matchAt(bare[setting].start, text, index)?.[0];
  const whole = () => ({
    start: index,
    end: index + (matchAt(bare[setting].whole, text, index)?.[0].length ?? 0),
  });
  return start === undefined ? undefined : { start, whole };
}

import { unique } from "@/domain/collections";

/* What a word is, for the index, the query and the highlight alike. */

/** Scripts that are written without spaces, and emoji: each character counts as a word. */
const SINGLE = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{Extended_Pictographic}`;
const WORD = new RegExp(String.raw`[${SINGLE}]|(?:(?![${SINGLE}])[\p{L}\p{N}]\p{M}*)+`, "gu");
const HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** Without case or accents. A ligature or a fraction comes apart, and only its letters and digits are kept. */
const fold = (word: string) =>
  word
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{Extended_Pictographic}]/gu, "")
    .replaceAll("ς", "σ");

/** Any text without case or accents, for the filters that look for a part of it. */
export const plain = (text: string) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");

export interface Word {
  start: number;
  end: number;
  folded: string;
  /** Of `cartTotal`, `cart` and `total`. None for a plain word. */
  parts: string[];
}

function* wordsOf(text: string, offset = 0): Generator<Word> {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const start = offset + index;
    const [folded, parts] = /^[a-z\d]+$/.test(word) ? [word, []] : [fold(word), word.split(HUMP)];
    if (folded)
      yield {
        start,
        end: start + word.length,
        folded,
        parts: parts.length > 1 ? parts.map(fold).filter(Boolean) : [],
      };
  }
}

/**
 * The same words and parts, for a tokenizer that splits and folds ASCII itself. It runs on every event, so
 * only runs with a hump or a character beyond ASCII are taken apart here.
 */
export const indexable = (text: string): string =>
  text.replace(
    /(?<![A-Za-z\d\x80-\uffff])(?=[A-Za-z\d][a-z\d]*[A-Z\x80-\uffff]|[\x80-\uffff])[A-Za-z\d\x80-\uffff]+/g,
    (run) =>
      /^[A-Za-z\d]+$/.test(run)
        ? `${run} ${run.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ")}`
        : Array.from(wordsOf(run), ({ folded, parts }) => [folded, ...parts].join(" ")).join(" "),
  );

export const MAX_QUERY_LENGTH = 1000;
export const MAX_QUERY_WORDS = 16;

/** Every word must be there, and the last need only begin one. Nothing else in a query has a meaning. */
export const parseQuery = (text: string): Word[] =>
  [...wordsOf(text.slice(0, MAX_QUERY_LENGTH))].slice(0, MAX_QUERY_WORDS);

/** The word whole or, so that `CartTotal` finds `getCartTotal`, all its parts. */
export const spellingsOf = ({ folded, parts }: Word) => (parts.length > 0 ? [[folded], parts] : [[folded]]);

/** Taking words apart is slow, so this skips each run with neither the letters of a wanted word nor one that folds. */
function* wordsLike(text: string, wanted: readonly string[]): Generator<Word> {
  const hint = [...wanted, String.raw`[\x80-\uffff]`].join("|");
  const rest = String.raw`[a-z\d\x80-\uffff]*`;
  for (const match of text.matchAll(new RegExp(`(?:${hint})${rest}(?<=(${rest}))`, "gi"))) {
    const [fromHint, run = ""] = match;
    yield* wordsOf(run, match.index + fromHint.length - run.length);
  }
}

/** Text in pieces, of which every second one is a match. */
export type Snippet = string[];

/** In characters: what comes before the first match, what a row has room for after it, and the whole. */
const SNIPPET = { lead: 24, seen: 60, length: 200 };

interface Found extends Word {
  /** The query's word, or part of one, that it answers. */
  wanted: string;
}

function* matchesIn(line: string, query: readonly Word[]): Generator<Found> {
  const all = query.flatMap(({ folded, parts }) => [folded, ...parts]);
  const last = query.at(-1);
  const begun = last ? [last.folded, ...last.parts.slice(-1)] : [];
  for (const word of wordsLike(line, all)) {
    const spellings = [word.folded, ...word.parts];
    const wanted = all.find((one) =>
      spellings.some((spelling) => (begun.includes(one) ? spelling.startsWith(one) : spelling === one)),
    );
    if (wanted) yield { ...word, wanted };
  }
}

/** Where the first stretch with the most of the query begins. A long word counts for more, as it is the rarer. */
function bestPlace(line: string, query: readonly Word[]): number {
  const weigh = (words: string[]) => unique(words).join("").length;
  const perfect = weigh(query.map(({ folded }) => folded));
  let best = { start: 0, weight: 0 };
  let near: Found[] = [];
  for (const match of matchesIn(line, query)) {
    near = near.filter(({ start, wanted }) => wanted !== match.wanted && match.start - start <= SNIPPET.seen);
    near.push(match);
    const weight = weigh(near.map(({ wanted }) => wanted));
    if (weight > best.weight) best = { start: (near[0] ?? match).start, weight };
    if (weight >= perfect) break;
  }
  return best.start;
}

/** One line of `text`, from a little before the place that best matches. */
export function snippetOf(text: string, query: readonly Word[]): Snippet {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  const place = bestPlace(line, query);
  const gap = line.slice(place - SNIPPET.lead, place).search(/[ /]/);
  const from = place <= 2 * SNIPPET.lead ? 0 : gap < 0 ? place : place - SNIPPET.lead + gap + 1;
  const shown = line.slice(from, from + SNIPPET.length);
  const edges = [0, ...[...matchesIn(shown, query)].flatMap(({ start, end }) => [start, end])];
  const pieces = edges.map((edge, nth) => shown.slice(edge, edges[nth + 1]));
  return from > 0 ? pieces.with(0, `…${pieces[0]}`) : pieces;
}

import { unique } from "@/domain/collections";
import type { DeedKind } from "@/domain/findings/origin";
import { parseQuery } from "@/domain/text/words";
import { type Term, termsOf, unescaped, weightOf, withoutToolOutput } from "./terms";

/** What a hook said, made ready to be compared with many texts. */
export interface Wording {
  text: string;
  terms: Term[];
  /** Every run of two or three terms, by their keys. */
  runs: Map<string, Term[][]>;
  /** What it sets in quotation marks. */
  quotations: { text: string; terms: Term[] }[];
}

/** Terms of a wording that something else accounts for. */
export type Known = ReadonlySet<Term>;

const RUN = 3;
/** So many terms may differ inside a passage. */
const GAP = 2;
/** A longer text has so many words that some are in any other. */
const MAX_REWORDED = 40;

/** The least weight that is no coincidence. The less of a text has crossed, the more it must weigh. */
const enough = { newInWhole: 1, whole: 2, line: 3, end: 4, reworded: 4, middle: 6, middleOfReply: 10 };

const QUOTATION = /(?<!\w)['"`‘“](\S.{0,200}?)['"`’”](?!\w)/g;
/** A heading or a task of a Markdown file. */
const ITEM = /^[ \t]*(?:#+|[-*+] \[.\])[ \t]+(\S.*)/gm;

const keyOf = (run: readonly Term[]) => run.map(({ key }) => key).join(" ");

const runsOf = (terms: readonly Term[], length: number) =>
  terms.slice(length - 1).map((_, index) => terms.slice(index, index + length));

export function wordingOf(said: string): Wording {
  const text = withoutToolOutput(unescaped(said));
  const terms = termsOf(text);
  const runs: Wording["runs"] = new Map();
  for (const run of [...runsOf(terms, 2), ...runsOf(terms, RUN)]) {
    const same = runs.get(keyOf(run));
    if (same) same.push(run);
    else runs.set(keyOf(run), [run]);
  }
  const quotations = Array.from(text.matchAll(QUOTATION), ({ 0: whole, 1: inside = "", index }) => ({
    text: inside,
    terms: terms.filter(({ start }) => start > index && start < index + whole.length),
  }));
  return { text, terms, runs, quotations };
}

/** The terms of a wording that stand in the same order in another text. */
export function sharedWith({ runs }: Wording, text: string): Term[] {
  const keys = unique(runsOf(termsOf(unescaped(text)), RUN).map(keyOf));
  return unique(keys.flatMap((key) => runs.get(key) ?? []).flat());
}

interface Spoken {
  kind: DeedKind;
  text: string;
}

const readings = new WeakMap<Spoken, { terms: Term[]; runs: { key: string; run: Term[] }[] }>();

/** One deed is compared with many sayings. */
function readingOf(deed: Spoken) {
  const known = readings.get(deed);
  if (known) return known;
  const terms = termsOf(unescaped(deed.text));
  const runs = runsOf(terms, Math.min(RUN, terms.length)).map((run) => ({ key: keyOf(run), run }));
  readings.set(deed, { terms, runs });
  return { terms, runs };
}

/** The terms that a hook took from this text: whole, cut short or reworded. None where chance would explain them. */
export function passageFrom(wording: Wording, deed: Spoken, known: Known): Term[] {
  const { terms: own, runs } = readingOf(deed);
  if (own.length < 2) return [];
  const twins = new Map<Term, Term>();
  for (const { key, run } of runs) {
    wording.runs.get(key)?.[0]?.forEach((twin, nth) => {
      if (run[nth]) twins.set(run[nth], twin);
    });
  }
  const twinsOf = (stretch: Term[]) => stretch.flatMap((term) => twins.get(term) ?? []);
  function isTelling(stretch: Term[]): boolean {
    const news = weightOf(twinsOf(stretch).filter((twin) => !known.has(twin)));
    return stretch.length >= 0.9 * own.length
      ? weightOf(stretch) >= enough.whole && news >= enough.newInWhole
      : news >= neededOfPart(stretch, own, deed.kind);
  }
  const quoted = stretchesOf(own, (term) => twins.has(term)).filter(isTelling);
  if (quoted.length > 0) return quoted.flatMap(twinsOf);
  return citedItem(wording, deed, known) ?? reworded(wording, own, known);
}

/** The items of a plan are short. One that is quoted to the letter takes fewer words, or a number, to be telling. */
function citedItem({ quotations }: Wording, { kind, text }: Spoken, known: Known): Term[] | undefined {
  if (kind !== "write" || quotations.length === 0) return undefined;
  const items = new Set(Array.from(text.matchAll(ITEM), ([, item = ""]) => item.trimEnd()));
  return quotations.find(({ text, terms }) => {
    const news = terms.filter((term) => !known.has(term));
    // Only a run of terms can be known from elsewhere.
    const isTelling = /\d/.test(text)
      ? news.length >= 2
      : news.length >= RUN && weightOf(news) >= enough.whole;
    return isTelling && items.has(text);
  })?.terms;
}

function neededOfPart(stretch: readonly Term[], own: readonly Term[], kind: DeedKind): number {
  if (kind !== "prompt" && kind !== "reply") {
    const lines = new Set(stretch.map(({ line }) => line));
    if (stretch.length >= 0.7 * own.filter(({ line }) => lines.has(line)).length) return enough.line;
  }
  if (stretch[0] === own[0] || stretch.at(-1) === own.at(-1)) return enough.end;
  // A model often quotes what it was told by way of CLAUDE.md, of which nothing is recorded.
  return kind === "reply" ? enough.middleOfReply : enough.middle;
}

function stretchesOf(terms: readonly Term[], isIn: (term: Term) => boolean): Term[][] {
  const stretches: Term[][] = [];
  let last = -Infinity;
  terms.forEach((term, index) => {
    if (!isIn(term)) return;
    if (index - last > GAP + 1) stretches.push([]);
    stretches.at(-1)?.push(term);
    last = index;
  });
  return stretches;
}

/** Most of a short text's words, close together and in any order. */
function reworded({ terms }: Wording, own: readonly Term[], known: Known): Term[] {
  if (own.length > MAX_REWORDED) return [];
  const keys = new Set(own.map(({ key }) => key));
  const least = Math.max(enough.reworded, 0.7 * weightOf(own));
  const stretches = stretchesOf(terms, (term) => keys.has(term.key) && !known.has(term));
  return stretches.find((stretch) => weightOf(stretch) >= least) ?? [];
}

/** The stretches of the hook's own text that these terms are in, the weightiest first. */
export function excerptsOf({ text, terms }: Wording, chosen: readonly Term[]): string[] {
  const wanted = new Set(chosen);
  return stretchesOf(terms, (term) => wanted.has(term))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .map((stretch) => text.slice(stretch[0]?.start, stretch.at(-1)?.end));
}

const MAX_PROBES = 64;
/** Stock words take more to be telling. */
const PROBE_LENGTHS = [3, 4, 6];

/** Sets of words from all over a wording. A text that it quotes has every word of one. */
export function probesOf({ text, terms }: Wording): string[][] {
  const telling = terms.flatMap((_, index) => {
    const runs = PROBE_LENGTHS.map((length) => terms.slice(index, index + length));
    const run = runs.find((run) => weightOf(run) >= enough.whole);
    return run ? [run] : [];
  });
  const stride = Math.ceil(telling.length / MAX_PROBES);
  return telling
    .filter((_, index) => index % stride === 0)
    .map((run) => wordsIn(run.map(({ start, end }) => text.slice(start, end)).join(" ")));
}

/** As the search index has them. */
export const wordsIn = (text: string) => parseQuery(text).map(({ folded }) => folded);

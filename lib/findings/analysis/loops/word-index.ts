import { groupBy, unique } from "@/domain/collections";

const wordsOf = (text: string) => unique(text.match(/[\p{L}\p{N}]+/gu) ?? []);

/**
 * Returns a function from a text to the few items whose phrase may be in it, in no order. Each is filed
 * under its rarest word, so that thousands of texts need not each be searched for thousands of phrases.
 */
export function wordIndex<Item>(items: readonly Item[], phraseOf: (item: Item) => string) {
  const entries = items.map((item) => ({ item, words: wordsOf(phraseOf(item)) }));
  const uses = groupBy(
    entries.flatMap(({ words }) => words),
    (word) => word,
  );
  const rarity = (word: string) => uses.get(word)?.length ?? 0;
  const filed = groupBy(entries, ({ words }) => words.sort((a, b) => rarity(a) - rarity(b))[0] ?? "");
  return (text: string): Item[] =>
    ["", ...wordsOf(text)].flatMap((word) => filed.get(word) ?? []).map(({ item }) => item);
}

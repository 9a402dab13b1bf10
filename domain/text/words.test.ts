import fc from "fast-check";
import { expect, test } from "vitest";
import { indexable, parseQuery, snippetOf, spellingsOf } from "./words";

const pieces = [..."cart Cart CART total Total get 7 é e\u0301 ﬁ ½ İ 登 🚀 … — - / _".split(" "), " ", "\n"];
const phrase = (maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });

test("a snippet marks something whenever the index has the query's last word", () => {
  const agrees = fc.property(phrase(12), phrase(3), (text, typed) => {
    const query = parseQuery(typed);
    const indexed = indexable(text)
      .toLowerCase()
      .split(/[^a-z\d\x80-\uffff]+/);
    const isIndexed = (words) =>
      words.slice(0, -1).every((word) => indexed.includes(word)) &&
      indexed.some((word) => word.startsWith(words.at(-1)));
    if (query.length > 0 && spellingsOf(query.at(-1)).some(isIndexed))
      expect(snippetOf(text, query).length).toBeGreaterThan(1);
  });
  fc.assert(agrees, { seed: 7, numRuns: 2000 });
});

test.each([
  ["cart", "a scart, getCartTotal and\nCARTS", ["a scart, ", "getCartTotal", " and ", "CARTS", ""]],
  ["deja", "é … Déjà—vu", ["é … ", "Déjà", "—vu"]],
  ["登录", "修复登录", ["修复", "登", "", "录", ""]],
  ["cart", `${"word ".repeat(40)}cart`, ["…word word word word ", "cart", ""]],
  ["the cart", `the ${"word ".repeat(40)}the cart`, ["…word word word word ", "the", " ", "cart", ""]],
  ["a zebra", `a ${"word ".repeat(40)}zebra`, ["…word word word word ", "zebra", ""]],
  ["cart", "nothing of the kind", ["nothing of the kind"]],
])("a snippet marks the words that %s matches", (typed, text, snippet) => {
  expect(snippetOf(text, parseQuery(typed))).toEqual(snippet);
});

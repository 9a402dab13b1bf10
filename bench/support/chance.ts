export type Chance = ReturnType<typeof createChance>;

/** The same seed gives the same draws. */
export function createChance(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;

  /** From 0 to just under 1, by xorshift. */
  function fraction(): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  }
  const below = (limit: number) => Math.floor(fraction() * limit);
  const hex = (digits: number) => Array.from({ length: digits }, () => below(16).toString(16)).join("");

  return {
    below,
    hex,
    oneIn: (odds: number) => below(odds) === 0,
    pick: <Item>(items: readonly Item[]) => items[below(items.length)],
    shuffled: <Item>(items: readonly Item[]) =>
      items
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
    /** Zipf's law: the first item is drawn about twice as often as the second. */
    favour: <Item>(items: readonly Item[]) => items[Math.floor((items.length + 1) ** fraction()) - 1],
    /** Pareto's: most are near `least`, and a few are far beyond. */
    size: (least: number, most: number) => Math.min(most, Math.floor(least / (1 - fraction()) ** 0.9)),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
  };
}

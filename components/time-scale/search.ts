/** The first index from which `holds` is true, or the length. It must be false before that and true after. */
export function firstWhere<Item>(items: readonly Item[], holds: (item: Item) => boolean, from = 0): number {
  let [low, high] = [from, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

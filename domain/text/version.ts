let collator: Intl.Collator | undefined;

/** Orders the digits in a text as numbers. The collator is slow to make, and most hooks never need it. */
export function compareNaturally(a: string, b: string): number {
  if (a === b) return 0;
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}

export const isAtLeast = (version: string, floor: string) => compareNaturally(version, floor) >= 0;

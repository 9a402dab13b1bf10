import { groupBy, sum } from "@/domain/collections";
import { formatBytes, plural } from "@/domain/text/format";

/* How the console and the command both put leftovers before a person. */

interface Sized {
  bytes: number;
}

const bytesOf = (items: readonly Sized[]) => sum(items.map(({ bytes }) => bytes));

export const amountOf = (items: readonly Sized[]) =>
  `${plural(items.length, "leftover")} (${formatBytes(bytesOf(items))})`;

export interface SizedGroup<Key, Item> extends Sized {
  key: Key;
  items: Item[];
}

/** The largest group first. Inside one, the order is kept. */
export function groupsOf<Key, Item extends Sized>(
  all: readonly Item[],
  keyOf: (item: Item) => Key,
): SizedGroup<Key, Item>[] {
  const groups = Array.from(groupBy(all, keyOf), ([key, items]) => ({ key, items, bytes: bytesOf(items) }));
  return groups.sort((a, b) => b.bytes - a.bytes);
}

export function timeLeft(
  { expiresAt, halfDeleted }: { expiresAt: Date | null; halfDeleted?: boolean },
  now: Date,
): string {
  if (expiresAt === null) return "never";
  const hours = Math.ceil((expiresAt.getTime() - now.getTime()) / 3_600_000);
  if (halfDeleted) return "now (partly deleted)";
  if (hours <= 0) return "now";
  return `in ${hours > 48 ? plural(Math.round(hours / 24), "day") : plural(hours, "hour")}`;
}

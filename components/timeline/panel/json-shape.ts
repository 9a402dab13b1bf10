import { plural } from "@/domain/text/format";

/* A payload can hold a whole file, or a list of thousands. These keep what is drawn of it small. */

const LONGEST_TEXT = 1000;
const MOST_CHILDREN = 100;
const LINES_AT_FIRST = 200;

const isBranch = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Too many entries go into ranges, and too many of those into wider ones. */
function inRanges(entries: [string, unknown][], first = 0): object {
  if (entries.length <= MOST_CHILDREN) return Object.fromEntries(entries);
  let size = MOST_CHILDREN;
  while (size * MOST_CHILDREN < entries.length) size *= MOST_CHILDREN;
  const ranges = Array.from({ length: Math.ceil(entries.length / size) }, (_, nth) => {
    const [part, from] = [entries.slice(nth * size, (nth + 1) * size), first + nth * size];
    return [`${from} … ${from + part.length - 1}`, inRanges(part, from)];
  });
  return Object.fromEntries(ranges);
}

function cut(value: unknown): unknown {
  if (isBranch(value)) return abridged(value);
  if (typeof value !== "string" || value.length <= LONGEST_TEXT) return value;
  return `${value.slice(0, LONGEST_TEXT)}… (${plural(value.length - LONGEST_TEXT, "more character")})`;
}

/** The same data, with long texts cut and long lists in ranges. */
export const abridged = (data: object): object =>
  Array.isArray(data) && data.length <= MOST_CHILDREN
    ? data.map(cut)
    : inRanges(Object.entries(data).map(([key, value]) => [key, cut(value)]));

/** The branches that start open: as many as fit a few screens, the shallow ones first. */
export function openAtFirst(root: object): Set<unknown> {
  const [open, waiting] = [new Set<unknown>(), [root]];
  let lines = 0;
  for (const branch of waiting) {
    const children = Object.values(branch);
    if (lines + children.length > LINES_AT_FIRST) continue;
    lines += children.length;
    open.add(branch);
    waiting.push(...children.filter(isBranch));
  }
  return open;
}

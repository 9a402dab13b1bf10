import { SHORTENED } from "@/domain/events/event";
import { isObject } from "@/domain/text/json";
import { redact } from "./redact";

/** In characters. Twice what is promised to stay whole, since redaction can lengthen a text. */
export const MAX_STORED = 2_000_000;

interface Cut {
  characters: number;
  items: number;
  levels: number;
}

/** The gentlest that is enough is used. The last is enough for anything. */
const cuts: Cut[] = [
  { characters: 200_000, items: 20_000, levels: 200 },
  { characters: 20_000, items: 2000, levels: 200 },
  { characters: 2000, items: 200, levels: 200 },
  { characters: 1000, items: 30, levels: 5 },
  { characters: 1000, items: 30, levels: 2 },
];

/** An observation's data as the log keeps it. Redaction comes first: half a secret has no known shape. */
export function asStored<Data extends Record<string, unknown>>(whole: Data): Data {
  const data = redact(whole);
  const size = sizeOf(data);
  if (size <= MAX_STORED) return data;

  let short: unknown;
  for (const limits of cuts) {
    short = cut(data, limits);
    if (sizeOf(short) <= MAX_STORED) break;
  }
  return { ...(short as Data), [SHORTENED]: { from: size } };
}

/** Never more than the length of its JSON. */
function sizeOf(value: unknown): number {
  if (typeof value === "string") return value.length + 2;
  let size = 2;
  if (Array.isArray(value)) for (const item of value) size += sizeOf(item);
  else if (isObject(value)) for (const key in value) size += key.length + sizeOf(value[key]);
  return size;
}

function cut(value: unknown, limits: Cut): unknown {
  if (typeof value === "string") return endsOf(value, limits.characters);
  const inner = { ...limits, levels: limits.levels - 1 };
  const count = limits.levels > 0 ? limits.items : 0;
  if (Array.isArray(value)) return value.slice(0, count).map((item) => cut(item, inner));
  if (!isObject(value)) return value;
  const keys = Object.keys(value).slice(0, count);
  return Object.fromEntries(keys.map((key) => [endsOf(key, limits.characters), cut(value[key], inner)]));
}

function endsOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length / 2).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(-length / 2).replace(/^[\udc00-\udfff]/, "");
  const missing = (text.length - start.length - end.length).toLocaleString("en-US");
  return `${start}\n[… ${missing} characters left out …]\n${end}`;
}

/** Longer than the part of any secret that must be seen for it to be known. */
const SECRET_REACH = 20_000;

/** The start of a text, with no piece of a secret that the cut runs through. */
export const startOf = (text: string, length: number): string =>
  text.length <= length + SECRET_REACH
    ? redact(text).slice(0, length)
    : redact(text.slice(0, length + SECRET_REACH))
        .slice(0, -SECRET_REACH)
        .slice(0, length);

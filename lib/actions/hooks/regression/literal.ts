import { inert } from "@/domain/text/inert";
import { isObject } from "@/domain/text/json";

/** Recorded folders, each with the expression that stands for it in a test. */
export type Moves = ReadonlyMap<string, string>;

const escapeRegExp = (text: string) => text.replace(/[^\w/]/g, (sign) => `\\u${hexOf(sign)}`);
const hexOf = (sign: string) => sign.charCodeAt(0).toString(16).padStart(4, "0");

export const quote = (text: string) =>
  inert(JSON.stringify(text)).replace(/[\u2028\u2029]/g, (sign) => `\\u${hexOf(sign)}`);

function textLiteral(text: string, moves: Moves): string {
  // The longest first, since the project is often in the home.
  const folders = [...moves.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const whole = new RegExp(`(?<![\\w.-])(${folders.join("|")})(?![\\w-]|\\.\\w)`);
  const parts = folders.length > 0 ? text.split(whole) : [text];
  if (parts.length === 1) return quote(text);
  const template = parts.map((part, place) =>
    place % 2 === 1
      ? `\${${moves.get(part)}}`
      : quote(part)
          .slice(1, -1)
          .replace(/`|\$(?=\{)/g, "\\$&"),
  );
  return `\`${template.join("")}\``;
}

function keyLiteral(key: string): string {
  // Written plainly, even in quotes, this one would set the object's prototype.
  if (key === "__proto__") return `[${quote(key)}]`;
  return /^[A-Za-z_]\w*$/.test(key) ? key : quote(key);
}

const WIDTH = 80;

/** The JavaScript for a JSON value. Whatever its texts hold, they stay texts. */
export function literal(value: unknown, moves: Moves = new Map()): string {
  if (typeof value === "string") return textLiteral(value, moves);
  if (Array.isArray(value))
    return enclose(
      "[",
      "]",
      value.map((item) => literal(item, moves)),
    );
  if (!isObject(value)) return JSON.stringify(value);
  const fields = Object.entries(value).flatMap(([key, field]) =>
    field === undefined ? [] : `${keyLiteral(key)}: ${literal(field, moves)}`,
  );
  return fields.length === 0 ? "{}" : enclose("{ ", " }", fields);
}

function enclose(open: string, close: string, items: readonly string[]): string {
  const line = open + items.join(", ") + close;
  if (line.length <= WIDTH && !line.includes("\n")) return line;
  return [open.trim(), ...items.map((item) => `${indent(item)},`), close.trim()].join("\n");
}

export const indent = (code: string) => code.replace(/^(?=.)/gm, "  ");

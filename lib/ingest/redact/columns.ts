import { certaintyOf } from "./names";
import type { Span } from "./spans";
import { isSecretValue } from "./values";

const LONGEST_HEADER = 2000;

/** A header is names with no space after their delimiter, which tells it from a list in code. It may be numbered. */
function headerOf(text: string) {
  const [header = ""] = text.slice(0, LONGEST_HEADER).split(/\r?\n/, 1);
  const names = header.replace(/^\uFEFF?(?: *\d+[→\t])?/, "");
  const delimiter = /[,;\t]/.exec(names)?.[0];
  const isTable = delimiter && names.split(delimiter).every((name) => /^"?\w[\w -]*"?$/.test(name));
  return isTable ? [header, delimiter] : undefined;
}

/** The cells under a secret's name, in a text that opens with the header of a CSV or TSV file. */
export function findColumnValues(text: string): Span[] {
  const [header, delimiter] = headerOf(text) ?? [];
  if (!header || !delimiter) return [];
  const cells = new RegExp(`(?<=^|${delimiter})(?:"(?:[^"]|"")*"|[^${delimiter}]*)`, "g");
  const cellsOf = (line: string) => [...line.matchAll(cells)];
  const names = cellsOf(header).map(([name]) => unquote(name));
  const secrets = names.flatMap((name, column) => (certaintyOf(name) === "certain" ? { name, column } : []));
  if (secrets.length === 0) return [];

  return [...text.matchAll(/(?<=\n)[^\r\n]+/g)].flatMap((line) => {
    const row = cellsOf(line[0]);
    if (row.length !== names.length) return [];
    return secrets.flatMap(({ name, column }) => {
      const cell = row[column];
      const value = unquote(cell?.[0] ?? "");
      if (!cell || !isSecretValue(value, name, "certain")) return [];
      const start = line.index + cell.index + cell[0].indexOf(value);
      return { start, end: start + value.length };
    });
  });
}

const unquote = (cell: string) => /^"(.*)"$/.exec(cell)?.[1] ?? cell;

import { type AnyColumn, and, eq, gte, lt, or, type SQLWrapper, sql } from "drizzle-orm";
import { Refusal } from "@/domain/errors";
import { plain } from "@/domain/text/words";

/** A range, where LIKE would give `%` and `_` a meaning and pass over the index. */
export const startsWith = (column: AnyColumn, prefix: string) =>
  and(gte(column, prefix), lt(column, `${prefix}\u{10FFFF}`));

/** Without regard to the case of ASCII letters. */
export const contains = (column: SQLWrapper, text: string) =>
  sql`${column} like ${`%${text.replace(/[\\%_]/g, "\\$&")}%`} escape '\\'`;

/** Each word of `typed` is somewhere in `text`, whatever its case or accents. SQLite itself folds only ASCII. */
export function hasWords(text: SQLWrapper, typed: string) {
  const folded = sql`iif(length(${text}) < octet_length(${text}), plain(${text}), lower(${text}))`;
  return and(...(plain(typed).match(/\S+/g) ?? []).map((word) => sql`instr(${folded}, ${word})`));
}

/** `inArray` for a list of any length: SQLite takes only so many parameters. */
export const among = (column: SQLWrapper, values: readonly string[]) =>
  sql`${column} in (select value from json_each(${JSON.stringify(values)}))`;

/** The folder itself, or anything inside it. */
export const within = (column: AnyColumn, folder: string) =>
  or(eq(column, folder), startsWith(column, `${folder}/`));

/** The one item that a whole or shortened id stands for. `noun` names it, and `list` is its command. */
export function onlyMatch<Item extends { id: string }>(
  items: readonly Item[],
  id: string,
  { noun, list }: { noun: string; list: string },
): Item {
  const matches = id === "" ? [] : items.filter((item) => item.id.startsWith(id));
  const match = matches.length === 1 ? matches[0] : matches.find((item) => item.id === id);
  if (match) return match;
  throw new Refusal(
    matches.length === 0
      ? `No ${noun} has the id "${id}". See \`hookscope ${list}\`.`
      : `More than one ${noun} has an id that starts with "${id}". Give more of it; see \`hookscope ${list} --json\`.`,
  );
}

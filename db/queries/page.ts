import { type AnyColumn, sql } from "drizzle-orm";
import { Refusal } from "@/domain/errors";

export interface PageRequest {
  /** The `next` of the page before. */
  cursor?: string;
  /** Every row, when absent. */
  limit?: number;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** Rows beyond a cursor, in a list ordered by a time and then an id. */
export function beyond(cursor: string | undefined, time: AnyColumn, id: AnyColumn, order: "asc" | "desc") {
  if (cursor === undefined) return undefined;
  const [, ms, last] = /^(-?\d+)_(.+)$/s.exec(cursor) ?? [];
  if (!last) throw new Refusal("The cursor is malformed. Pass the `next` of the previous page.");
  const lastId = id.dataType === "number" ? Number(last) : last;
  return sql`(${time}, ${id}) ${sql.raw(order === "asc" ? ">" : "<")} (${Number(ms)}, ${lastId})`;
}

/** One row more than asked for tells whether there is another page. SQLite takes -1 for no limit. */
export const rowsFor = ({ limit }: PageRequest) => (limit === undefined ? -1 : limit + 1);

export function toPage<Item extends { id: string | number }>(
  rows: Item[],
  { limit }: PageRequest,
  timeOf: (item: Item) => Date,
): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: last && rows.length > items.length ? `${timeOf(last).getTime()}_${last.id}` : null };
}

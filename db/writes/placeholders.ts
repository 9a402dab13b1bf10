import { getTableColumns, type Placeholder, type SQL, sql, type Table } from "drizzle-orm";

/** A placeholder for every column, so that a statement can be prepared once and run with whole rows. */
export function placeholdersOf<T extends Table>(table: T) {
  const entries = Object.entries(getTableColumns(table)).map(([name, column]) => {
    // Drizzle's own encoders are handed null too, which those of dates and JSON do not expect.
    const mapToDriverValue = (value: unknown) => (value == null ? null : column.mapToDriverValue(value));
    return [name, sql`${sql.param(sql.placeholder(name) as Placeholder, { mapToDriverValue })}`];
  });
  return Object.fromEntries(entries) as Record<keyof T["$inferInsert"], SQL>;
}

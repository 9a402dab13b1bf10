import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Apart from `findings`, whose rows a rule may remove and make again. */
export const dismissals = sqliteTable("dismissals", {
  findingId: text().primaryKey(),
  at: integer({ mode: "timestamp_ms" }).notNull(),
});

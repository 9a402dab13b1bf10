import { existsSync } from "node:fs";
import * as z from "zod";
import type { Db } from "@/db/open";
import { lastingTombstones, type Tombstone, unappliedAmong } from "@/db/queries/retention";
import { rescueTombstones } from "@/db/rescue";
import { readList, writeList } from "@/lib/home/lists";
import type { HomePaths } from "@/lib/home/paths";

/*
 * The transcript of a forgotten session stays, and any new database would import it. So its tombstone is also
 * kept in a file, with those of the shared task lists, which may still hold what it wrote.
 */

const entrySchema = z.object({ id: z.string(), until: z.coerce.date(), forgotten: z.boolean() });

type ForgottenSession = z.infer<typeof entrySchema>;

/** What the file has and the database lacks: it is new, or an older copy. */
export const unappliedTombstones = (db: Db, home: HomePaths): ForgottenSession[] =>
  unappliedAmong(db, readList(home.forgotten, entrySchema));

/** Call it under the log's lock. */
export const listForgotten = (db: Db, home: HomePaths) => addToList(home, lastingTombstones(db));

/** Starts the list from a database that is older than it, and may be replaced before it is next opened. */
export function rescueForgotten(home: HomePaths): void {
  if (!existsSync(home.forgotten)) addToList(home, rescueTombstones(home.database));
}

function addToList(home: HomePaths, tombstones: readonly Tombstone[]): void {
  const entries = new Map(readList(home.forgotten, entrySchema).map((entry) => [entry.id, entry]));
  const news = tombstones.filter(({ id, until }) => until > (entries.get(id)?.until ?? -1));
  for (const { id, until, forgotten } of news) entries.set(id, { id, until, forgotten });
  if (news.length > 0) writeList(home.forgotten, [...entries.values()]);
}

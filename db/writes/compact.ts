import type { Db } from "@/db/open";

const PAGES_A_STEP = 200;

/** A removed entry stays in the search index until its segment is written anew. Yields after each short step. */
export function* compactSearch({ $client }: Db): Generator<void> {
  const merge = $client.prepare("insert into search (search, rank) values ('merge', cast(? as integer))");
  const changes = $client.prepare<[], number>("select total_changes()").pluck();
  // A negative number starts a merge of all segments, and a positive one carries it on.
  for (let pages = -PAGES_A_STEP; ; pages = PAGES_A_STEP) {
    const before = changes.get() ?? 0;
    merge.run(pages);
    if ((changes.get() ?? 0) - before < 2) return;
    yield;
  }
}

/** Gives free pages back to the file system. Yields after each short step. */
export function* releasePages({ $client }: Db): Generator<void> {
  const free = Number($client.pragma("freelist_count", { simple: true }));
  for (let released = 0; released < free; released += PAGES_A_STEP) {
    $client.exec(`pragma incremental_vacuum(${PAGES_A_STEP})`);
    yield;
  }
}

/** False when a reader kept it from being emptied. */
export const truncateWal = ({ $client }: Db): boolean =>
  $client.pragma("wal_checkpoint(truncate)", { simple: true }) === 0;

/** Gives up at once where `truncateWal` would wait for a reader. */
export function truncateWalIfFree(db: Db): void {
  const patience = db.$client.pragma("busy_timeout", { simple: true });
  db.$client.pragma("busy_timeout = 0");
  try {
    truncateWal(db);
  } finally {
    db.$client.pragma(`busy_timeout = ${patience}`);
  }
}

export const zeroWhatIsDeleted = ({ $client }: Db, on: boolean) =>
  void $client.pragma(`secure_delete = ${+on}`);

/** Zeroing misses the copies that rows left behind as they moved between pages. A new file has none. */
export const rewriteFile = ({ $client }: Db) => void $client.exec("vacuum");

import { setTimeout as sleep } from "node:timers/promises";
import { LOCK_POLL_MS } from "@/db/lock";
import type { Batch, Log } from "@/lib/ingest/log";
import type { Feed } from "@/lib/ingest/reading/readers";

/** Takes all that a reader gives, in transactions that end when they are full or have caught up with it. */
export async function logFeed<Item>(
  log: Log,
  feed: Feed<Item[]>,
  take: (item: Item, batch: Batch) => void,
  afterBatch: () => Promise<void> | void,
): Promise<void> {
  try {
    let next = feed.next();
    while (!next.done) {
      if (next.value) {
        await log.write((batch) => {
          do {
            for (const item of next.value ?? []) take(item, batch);
            next = feed.next();
          } while (next.value && !batch.isFull());
        });
        await afterBatch();
      } else next = feed.next();
      // Long enough for a process that is waiting for the lock to get it.
      if (!next.done) await sleep(LOCK_POLL_MS + 1);
    }
  } finally {
    feed.return();
  }
}

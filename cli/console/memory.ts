import type { Db } from "@/db/open";

/** V8's default is 48 MB a thread, which only a new thread can be spared. */
export const threadLimits = { maxYoungGenerationSizeMb: 12 };

/** Pages and polls read little, and that is in the system's cache too. A backlog's transaction must fit in whole. */
const CACHE_KB = { usual: 3000, backlog: 20_000 };

export const sizeCache = (db: Db, use: keyof typeof CACHE_KB) =>
  void db.$client.pragma(`cache_size = -${CACHE_KB[use]}`);

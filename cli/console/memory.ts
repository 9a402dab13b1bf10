import { setFlagsFromString } from "node:v8";
import type { Db } from "@/db/open";

/**
 * On a machine with memory to spare, V8 lets each thread's heap grow to four times what is in use before it
 * collects. The console stays open all day, and so gives a little speed for a third less memory.
 */
export const keepHeapsSmall = () => setFlagsFromString("--heap-growing-percent=20");

/** V8's default is 48 MB a thread, which only a new thread can be spared. */
export const threadLimits = { maxYoungGenerationSizeMb: 12 };

/** Pages and polls read little, and that is in the system's cache too. A backlog's transaction must fit in whole. */
const CACHE_KB = { usual: 3000, backlog: 20_000 };

export const sizeCache = (db: Db, use: keyof typeof CACHE_KB) =>
  void db.$client.pragma(`cache_size = -${CACHE_KB[use]}`);

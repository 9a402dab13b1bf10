import { setFlagsFromString } from "node:v8";

/**
 * On a machine with memory to spare, V8 lets each thread's heap grow to four times what is in use before it
 * collects. The console stays open all day, and so gives a little speed for a third less memory.
 */
export const keepHeapsSmall = () => setFlagsFromString("--heap-growing-percent=20");

/** V8's default is 48 MB a thread, which only a new thread can be spared. */
export const threadLimits = { maxYoungGenerationSizeMb: 12 };

/** A page reads little, and what it reads is in the system's cache too. */
export const READER_CACHE_KB = 4000;

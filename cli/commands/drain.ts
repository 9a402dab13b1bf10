import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { openLock } from "@/db/lock";
import { homePaths } from "@/lib/home/paths";
import { openContext } from "@/lib/runtime/open";

/** The Stop that started this drain has yet to be answered by other hooks, and written to the transcript. */
const TURN_SETTLES_MS = 400;

/** What the end of a turn starts in the background when no console is running. */
export const drainCommand = new Command("drain").action(async () => {
  const home = homePaths(process.env);
  if (!existsSync(home.spool)) return;

  // One drain waits, and takes along the payloads of all that would have started meanwhile.
  const queue = openLock(home.queue);
  if (!queue.tryAcquire()) return;
  const { ingest } = openContext(process.env);
  await sleep(TURN_SETTLES_MS);
  queue.release();
  await ingest.poll();
  await ingest.prune();
});

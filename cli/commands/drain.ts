import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { openAndUpgrade } from "@/cli/open";
import { openLock } from "@/db/lock";
import { homePaths } from "@/lib/home/paths";
import { timings } from "@/lib/runtime/timings";

/** What the end of a turn starts in the background when no console is running. */
export const drainCommand = new Command("drain").action(async () => {
  const home = homePaths(process.env);
  if (!existsSync(home.spool)) return;

  // One drain waits, and takes along the payloads of all that would have started meanwhile.
  const queue = openLock(home.queue);
  if (!queue.tryAcquire()) return;
  // A hook started this, but no session waits for it.
  const { update, prune } = openAndUpgrade({ ...process.env, CLAUDE_PROJECT_DIR: undefined });
  await sleep(timings.turnSettles);
  queue.release();
  await update("running");
  await prune();
});

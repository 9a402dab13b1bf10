import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { openAndUpgrade } from "@/cli/open";
import { bringBack } from "@/lib/actions/cleanup/bring-back";
import { expireTrash } from "@/lib/actions/cleanup/empty-trash";
import { reapOwn } from "@/lib/actions/cleanup/reap-own";
import { homePaths } from "@/lib/home/paths";
import { answerCall } from "@/lib/home/reaping";

/** Sessions that start within this time share one reaper, and have the processor to themselves. */
const BURST_MS = 2000;

/** What SessionStart runs (hooks/reaper.ts). */
export const reaperCommand = new Command("reaper");

reaperCommand.command("run").action(async () => {
  const home = homePaths(process.env);
  await sleep(BURST_MS);
  // `uninstall --purge` may have called it off meanwhile.
  if (!existsSync(home.reaperCall)) return;
  answerCall(home);
  const context = openAndUpgrade(process.env);
  await reapOwn(context);
  await expireTrash(context);
});

reaperCommand
  .command("undo <session>")
  .action((session: string) => bringBack(homePaths(process.env), session));

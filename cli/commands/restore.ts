import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { say } from "@/cli/output";
import { restore } from "@/lib/actions/cleanup/restore";

export const restoreCommand = new Command("restore")
  .description("bring something back from the trash")
  .argument("<id>", "an id from `hookscope trash`")
  .action(async (id: string) => {
    const { path, loopId, remainder } = await restore(await caughtUp({}), id);
    say(`Restored ${path}`);
    if (remainder) say(remainder);
    if (loopId) say("Its loop is active again, from the next Stop.");
  });

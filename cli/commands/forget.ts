import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { say } from "@/cli/output";
import { forget } from "@/lib/actions/cleanup/forget";

export const forgetCommand = new Command("forget")
  .description("remove a session and its findings for good, and never record it again")
  .argument("<session>", "an id from `hookscope sessions`")
  .action(async (id: string) => {
    const context = await caughtUp();
    say(await forget(context, id, context.ingest.forget));
  });

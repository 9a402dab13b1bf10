import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { say } from "@/cli/output";

export const rebuildCommand = new Command("rebuild")
  .description("make events, sessions, findings and the search index again from the log")
  .action(async () => {
    await (await caughtUp()).ingest.rebuild();
    say("Rebuilt everything from the log.");
  });

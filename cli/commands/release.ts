import { Command } from "commander";
import { caughtUp } from "@/cli/context";
import { titled } from "@/cli/names";
import { say } from "@/cli/output";
import { release } from "@/lib/actions/loops/release";

export const releaseCommand = new Command("release")
  .description("let a session stop at its next Stop, whichever hook is holding it")
  .argument("<session>", "an id from `hookscope sessions`")
  .action(async (id: string) => say(titled(await release(await caughtUp(), id))));

import { text } from "node:stream/consumers";
import { Command, Option } from "commander";
import { caughtUp } from "@/cli/context";
import { say, warn } from "@/cli/output";
import { addTask, addTaskFromJson } from "@/lib/actions/tasks/add";
import { restoreTask } from "@/lib/actions/tasks/restore";
import { placesOf } from "@/lib/runtime/context";

interface AddOptions {
  session?: string;
  subject?: string;
  description?: string;
  stdin?: boolean;
}

export const taskCommand = new Command("task").description("add a task, or bring one back");

taskCommand
  .command("add")
  .description("write a task that the client will list and never overwrite, and print its id")
  .option("--session <id>", "the session whose list it goes on (default: the one that this runs in)")
  .option("--subject <text>", "what is to be done, in a line")
  .option("--description <text>", "the details")
  .addOption(new Option("--stdin", "read the task as JSON instead").conflicts(["subject", "description"]))
  .action(async ({ session, subject, description, stdin }: AddOptions, command: Command) => {
    const places = placesOf(process.env);
    if (subject !== undefined) say((await addTask(places, { sessionId: session, subject, description })).id);
    else if (stdin) say((await addTaskFromJson(places, await text(process.stdin), session)).id);
    else command.error("error: give --subject, or --stdin and the task as JSON");
  });

taskCommand
  .command("restore")
  .description("bring back an overwritten task under a new id, and print that id")
  .argument("<id>", "an id from `hookscope tasks`")
  .action(async (version: string) => {
    const { id, summary } = await restoreTask(await caughtUp(), version);
    warn(summary);
    say(id);
  });

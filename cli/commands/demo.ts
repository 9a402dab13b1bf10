import { resolve } from "node:path";
import { Command, Option } from "commander";
import { openBrowser } from "@/cli/console/browser";
import { startConsole } from "@/cli/console/server";
import { scenarios } from "@/cli/demo/scenarios";
import { playScenarios } from "@/cli/demo/stage";
import { createWorld } from "@/cli/demo/world";
import { say } from "@/cli/output";
import { openContext } from "@/lib/runtime/open";
import { interruption, type ServeOptions, withConsoleOptions } from "./serve";

export const demoCommand = withConsoleOptions(new Command("demo"))
  .description("start the console on a throwaway world, with a hijack to stop")
  .addOption(
    new Option("--checkout <folder>", "serve the pages from source")
      .argParser((path) => resolve(path))
      .hideHelp(),
  )
  .action(async ({ port, open, checkout }: ServeOptions & { checkout?: string }) => {
    // First, so that no signal can end the process without its removing the world.
    const interrupted = interruption();
    const world = createWorld();
    try {
      say(`Playing sessions in ${world.root}, which is removed at exit.`);
      const goLive = playScenarios(world, scenarios);
      // The first page is to show the whole story.
      const { update, db } = openContext(world.env);
      await update("everything");
      db.$client.close();

      const { url, stop } = await startConsole(world.env, { port, checkout });
      goLive();
      say(`The hookscope demo is running at ${url}`);
      if (open) openBrowser(url);
      await interrupted;
      await stop();
    } finally {
      world.dismissStandIns();
    }
    process.exit(0);
  });

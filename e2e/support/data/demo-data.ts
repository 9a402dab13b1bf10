import { resolve } from "node:path";
import { playScenarios } from "@/cli/demo/stage";
import { createWorld } from "@/cli/demo/world";
import { updateSettings } from "@/lib/home/settings";
import { openContext } from "@/lib/runtime/open";

/** The demo's world, with these scenarios played into the built hooks and then ingested. */
export async function recordDemo(scenarios, settings = {}) {
  // An install copies the package that is running.
  process.argv[1] = resolve("dist/hookscope.cjs");
  const world = createWorld();
  updateSettings(world.home, () => settings);
  playScenarios(world, scenarios);
  const context = openContext(world.env);
  await context.update("everything");
  return { world, context };
}

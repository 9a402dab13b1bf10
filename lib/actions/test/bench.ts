import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { clientHas } from "@/lib/claude/versions";
import type { Env } from "@/lib/platform/env";
import { placesOf } from "@/lib/runtime/context";
import type { RecordedWorld } from "@/lib/testing/recorded-world";
import type { Session } from "@/lib/testing/session";
import { copyInto } from "./copy";
import type { Subject } from "./subject";
import { watchTraces } from "./traces";

export type Bench = Awaited<ReturnType<typeof setUpBench>>;

/** What every check works on: the world with its copy of the subject, and the sessions so far. `env` is the user's. */
export async function setUpBench(world: RecordedWorld, subject: Subject, env: Env) {
  const copy = await copyInto(world, subject, env);
  // With node_modules left behind, npx would fetch and run whichever package has the program's name.
  world.env.npm_config_yes = "false";
  const places = placesOf(world.env);
  const plugins = subject.kind === "plugin" ? [copy.root] : [];
  // An older client hides its arguments, and ignores this variable, from which the recorder learns of the plugin.
  if (!clientHas(world.client.version, "visible-arguments"))
    world.env.CLAUDE_CODE_PLUGIN_DIRS = plugins.join();
  const inventory = () =>
    inventoryHooks(places.claude, world.project, {
      pluginDirs: plugins,
      clientVersion: world.client.version,
    });
  return {
    ...{ world, subject, env, copy, places, plugins, inventory },
    hooks: inventory().hooks.filter(({ ours }) => !ours),
    traces: watchTraces(world, copy),
    sessions: [] as (Session & { purpose: Purpose })[],
  };
}

/** A session that is there to make hooks fire, or one of a pair. */
export type Purpose = "firing" | "owner" | "bystander";

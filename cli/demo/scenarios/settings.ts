import { join } from "node:path";
import { HOUR } from "@/cli/demo/clock";
import { installPlugin } from "@/cli/demo/plugins";
import type { Scenario } from "@/cli/demo/stage";
import { put } from "@/cli/demo/world";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const hooks = {
  PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command: "npx prettier --write ." }] }],
};

/** Each project's settings went wrong after its last session. The user's own stay sound, so recording goes on. */
export const brokenSettings: Scenario = {
  ago: 5 * HOUR,
  play({ world, project, session }) {
    const at = new Date(Date.now() - 4 * HOUR);
    function leave(name: string, prompt: string, file: string, text: string): string {
      const home = project(name);
      const actor = session(home, { title: prompt });
      actor.prompt(prompt).stop("Done.");
      actor.end();
      put(join(home.path, ".claude", file), text, { at });
      return home.path;
    }

    leave(
      "newsletter",
      "Format files after each edit",
      "settings.json",
      json({ hooks }).replace("\n}", ",\n}"),
    );
    leave("scraper", "Make the hooks keep quiet", "settings.local.json", json({ disableAllHooks: true }));

    const enabledPlugins = { "formatter@team": true };
    const projectPath = leave(
      "design-kit",
      "Add the team's formatter",
      "settings.json",
      json({ enabledPlugins, hooks }),
    );
    put(join(installPlugin(world, "formatter", projectPath), "hooks", "hooks.json"), json({ hooks }), { at });
  },
};

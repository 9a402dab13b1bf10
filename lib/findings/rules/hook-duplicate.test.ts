import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn } from "@/lib/findings/testing/fixtures";
import { createHistory } from "@/lib/findings/testing/history";

test("a hook is a duplicate of an enabled plugin's, never of other settings", () => {
  const history = createHistory();
  const plugin = { name: "a@b", root: "/home/dev/plugin" };
  const file = join(plugin.root, "hooks/hooks.json");
  history.settings(hooksOn("Stop", { command: '"$CLAUDE_PLUGIN_ROOT"/a.sh' }), {
    source: "plugin",
    plugin,
    file,
  });
  for (const source of ["project", "local"])
    history.settings(hooksOn("Stop", { command: "~/plugin/a.sh" }), { source });
  expect(history.findings()).toEqual([]);

  history.settings({}, { source: "local" });
  history.settings({ enabledPlugins: { "a@b": true } }, { source: "user" });
  expect(history.findings()).toMatchObject([{ kind: "hook-duplicate", status: "open" }]);
});

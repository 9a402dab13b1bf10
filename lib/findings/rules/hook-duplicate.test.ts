import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksOn } from "@/lib/findings/testing/fixtures";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";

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

const kit = { name: "kit@inline", root: "/home/dev/kit", onByDefault: true };
const guard = hooksOn("Stop", { command: "/home/dev/kit/guard.sh" });
const inKit = { source: "plugin", plugin: kit, file: join(kit.root, "hooks/hooks.json") };

test("a plugin from --plugin-dir counts while it is the one in use", () => {
  const history = createHistory();
  const launch = (given) => history.session({ launches: [{ at: 0, pluginDirs: [kit.root], given }] });
  history.settings(guard);
  history.settings(guard, { ...inKit, folder: PROJECT, worktree: PROJECT, given: "first" });
  launch("first");
  expect(history.findings()).toMatchObject([{ summary: expect.stringMatching(/^`guard` runs twice/) }]);
  launch("second");
  expect(history.findings()).toEqual([]);
});

test.each([
  ["a skill", { scope: { kind: "skill", name: "deploy" } }],
  ["another config dir", { worktree: "/home/dev/work" }],
])("a hook is no duplicate of one in %s", (_, where) => {
  const history = createHistory();
  history.settings({});
  history.settings(guard, { source: "user" });
  history.settings(guard, { ...inKit, ...where });
  expect(history.findings()).toEqual([]);
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { ownCommand } from "@/lib/claude/settings/own-entries";

const on = (event, command) => ({
  hooks: { [event]: [{ hooks: [{ type: "command", command }] }] },
});

function setUp() {
  const story = createStory();
  story.session().end();
  return {
    ...story,
    user: join(story.claudeDir, "settings.json"),
    shared: join(story.project, ".claude/settings.json"),
    put: (path, value) => story.write(path, JSON.stringify(value, null, 2)),
    found: async () => (await story.findings()).map(({ kind, status }) => `${kind} ${status}`),
  };
}

test("a fault in the user's file is filed under the config folder, and a rebuild gives the same", async () => {
  const story = setUp();
  story.write(story.user, '{"hooks": {},\r\n}');
  expect(await story.findings()).toMatchObject([{ kind: "settings-invalid", project: story.claudeDir }]);
  story.write(story.user, '\uFEFF{"hooks": {"_note": "fine"}}');
  expect(await story.found()).toEqual(["settings-invalid resolved"]);
  const before = await story.findings();
  await story.context.ingest.rebuild();
  expect(await story.findings()).toEqual(before);
});

test("an enabled plugin's hooks are read, and a file's env is not", async () => {
  const story = setUp();
  const installPath = join(story.home, "plugin");
  story.put(join(installPath, "hooks/hooks.json"), on("Stop", '"$CLAUDE_PLUGIN_ROOT"/a.sh'));
  story.put(join(story.claudeDir, "plugins/installed_plugins.json"), {
    plugins: { "a@b": [{ installPath }] },
  });
  story.put(story.shared, { ...on("Stop", "~/plugin/a.sh"), env: { PLACE: "never logged" } });
  const local = story.put(join(story.project, ".claude/settings.local.json"), on("Stop", "~/plugin/a.sh"));
  expect(await story.found()).toEqual([]);

  rmSync(local);
  story.put(story.user, { enabledPlugins: { "a@b": true } });
  expect(await story.found()).toEqual(["hook-duplicate open"]);
  const events = await story.events();
  expect(JSON.stringify(events)).not.toContain("never logged");
  expect(await story.events()).toEqual(events);
});

test("our hooks in a checkout were never installed, so nothing has stopped", async () => {
  const story = setUp();
  story.put(story.shared, { ...on("Stop", ownCommand("Stop")), disableAllHooks: true });
  expect(await story.found()).toEqual([]);
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { ownCommand } from "@/lib/claude/settings/own-entries";

const on = (event, command, group = {}) => ({
  hooks: { [event]: [{ ...group, hooks: [{ type: "command", command }] }] },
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

test.each([
  ['{\n// why\n"hooks": {}}', /a comment at line 2.*none of its hooks run/],
  ['{"hooks": {},\r\n}', /a trailing comma at line 1/],
  ['{"permissions": {"allow": "Bash"}}', /"allow" that is a string.*so none of its hooks/],
  [
    JSON.stringify(on("PreToolUse", "x", { matcher: {} })),
    /"matcher" that is an object.*so none of its hooks/,
  ],
  [JSON.stringify(on("Stop", "x", { matcher: {} })), /so that hook does not run/],
])("the user's %j is one finding, until it is mended", async (text, summary) => {
  const story = setUp();
  story.write(story.user, text);
  expect(await story.findings()).toMatchObject([
    { kind: "settings-invalid", project: story.claudeDir, summary: expect.stringMatching(summary) },
  ]);
  story.write(story.user, '\uFEFF{"hooks": {"_note": "fine"}}');
  expect(await story.found()).toEqual(["settings-invalid resolved"]);
  const before = await story.findings();
  await story.context.ingest.rebuild();
  expect(await story.findings()).toEqual(before);
});

test("a hook is a duplicate of an enabled plugin's, never of other settings", async () => {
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

import { randomUUID } from "node:crypto";
import { utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { updateSettings } from "@/lib/home/settings";
import { findLeftovers } from "./find";

function setUp() {
  const story = createStory();
  const { context } = story;
  const first = story.session().prompt("Work").end();
  const file = story.writeAt(join(context.claude.sessionFolders, first.id, "results.csv"), "a,b\n");
  utimesSync(dirname(file), story.tick(), story.tick());

  function descendant(parent, source, { live = true } = {}) {
    const id = randomUUID();
    story.spool(
      JSON.stringify({ session_id: id, hook_event_name: "SessionStart", cwd: story.project, source }),
    );
    const session = story.session({ id, live });
    if (parent) session.fact("note.session", { parentId: parent.id });
    return live ? session : session.end();
  }
  async function whyKept() {
    await context.update("everything");
    return (await findLeftovers(context)).kept[0]?.reason;
  }
  return { story, first, file, descendant, whyKept };
}

test("a folder stays for a fork of a fork, though the one between has ended", async () => {
  const { first, descendant, whyKept } = setUp();
  const between = descendant(first, "fork", { live: false });
  expect(await whyKept()).toBeUndefined();
  const { id } = descendant(between, "fork");
  expect(await whyKept()).toBe(`session ${id.slice(0, 8)}, a fork of its session, is running`);
});

test("it stays for a fork in its project that has yet to name its parent", async () => {
  const { descendant, whyKept } = setUp();
  descendant(undefined, "fork");
  expect(await whyKept()).toContain("may be a fork");
});

test.each([
  ["has named it", ({ file }, cleared) => cleared.tool("Read", { file_path: file })],
  ["may have written to it", ({ story, file }) => story.write(file, "more")],
  [
    "is recorded without content",
    ({ story }) => updateSettings(story.context.home, () => ({ metadataOnly: true })),
  ],
])("after /clear it stays only if the new session %s", async (_, use) => {
  const scene = setUp();
  const cleared = scene.descendant(scene.first, "clear").prompt("Something else");
  expect(await scene.whyKept()).toBeUndefined();
  use(scene, cleared);
  expect(await scene.whyKept()).toContain("may still use it after /clear");
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { restoreTask } from "@/lib/actions/tasks/restore";

const task = (subject, fields = {}) =>
  JSON.stringify({
    id: "1",
    subject,
    description: "",
    status: "pending",
    blocks: [],
    blockedBy: [],
    ...fields,
  });

function setUp(options = {}) {
  const story = createStory(options);
  const session = story.session();
  async function put(text, { name = "1", list = session.id } = {}) {
    const path = story.writeAt(join(story.context.claude.tasks, list, `${name}.json`), text);
    await story.findings();
    return path;
  }
  return { story, session, put };
}

test("an overwritten task shows both versions, and its fix resolves it", async () => {
  const { story, put } = setUp();
  await put(task("Write the tests"));
  await put(task("Run the linter"));
  const found = await story.findings("task-overwritten");
  const summary = expect.stringMatching(/Write the tests.*Run the linter/);
  expect(found).toMatchObject([{ status: "open", summary }]);

  await restoreTask(story.context, found[0].fixes[0].versionId);
  expect(await story.findings("task-overwritten")).toMatchObject([{ status: "resolved" }]);
});

test("on a list that two work trees share it is one finding, with both writers", async () => {
  const { story, session } = setUp();
  const other = story.session({ project: `${story.project}-2` });
  const path = join(story.context.claude.tasks, "team", "1.json");
  for (const [writer, subject] of [
    [session, "Mine"],
    [other, "Yours"],
  ]) {
    writer.fact("note.session", { taskList: "team" });
    story.writeAt(path, task(subject));
    const write = { list: "team", path, task: JSON.parse(task(subject)), intent: "create" };
    writer.fact("task.write", { ...write, writer: "hookscope", writerSessionId: writer.id });
  }
  expect(await story.findings("task-overwritten")).toMatchObject([
    { project: story.project, link: { cause: { sessionId: other.id }, effect: { sessionId: session.id } } },
  ]);
});

test.each([
  ["1", '{"subject":"say "hi""}', /1\.json: .* line 1, column \d+/],
  ["1", `\uFEFF${task("Marked")}`, /BOM|byte.order/i],
  ["1", task("Short", { blocks: undefined }), /"blocks" is missing/],
  ["hook-17", task("Named", { id: "hook-17" }), /hook-17\.json: the id/],
])("%s.json holding %j is invisible until it goes", async (name, text, fault) => {
  const { story, put } = setUp();
  const path = await put(text, { name });
  const summary = expect.stringMatching(fault);
  expect(await story.findings("task-invisible")).toMatchObject([{ status: "open", summary }]);
  rmSync(path);
  expect(await story.findings("task-invisible")).toMatchObject([{ status: "resolved", summary }]);
});

test("last month's are not open", async () => {
  const { story, put } = setUp({ start: Date.now() - 30 * 86_400_000 });
  await put(task("Lost"));
  await put("{");
  expect(await story.findings()).toMatchObject([{ status: "resolved" }, { status: "resolved" }]);
});

test("an update, a completed task's removal and an empty lock raise nothing", async () => {
  const { story, session, put } = setUp();
  story.write(join(story.context.claude.tasks, session.id, ".lock"), "");
  await put(task("Ship"));
  rmSync(await put(task("Ship", { status: "completed" })));
  await put(task("Next"));
  expect(await story.findings()).toEqual([]);
});

test("a list that no known session uses is filed under the config folder, until one does", async () => {
  const story = createStory();
  story.writeAt(`${story.claudeDir}/tasks/team/1.json`, "{");
  expect(await story.findings("task-invisible")).toMatchObject([
    { status: "open", project: story.claudeDir },
  ]);

  story.session({ id: "team" }).prompt("hello");
  expect(await story.findings("task-invisible")).toMatchObject([{ project: story.project }]);
});

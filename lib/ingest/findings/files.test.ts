import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { restoreTask } from "@/lib/actions/tasks/restore";
import { taskText } from "@/lib/findings/testing/fixtures";

function setUp() {
  const story = createStory();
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
  await put(taskText("Write the tests"));
  await put(taskText("Run the linter"));
  const found = await story.findings("task-overwritten");
  const summary = expect.stringMatching(/Write the tests.*Run the linter/);
  expect(found).toMatchObject([{ status: "open", summary }]);

  await restoreTask(story.context, found[0].fixes[0].versionId);
  expect(await story.findings("task-overwritten")).toMatchObject([{ status: "resolved" }]);
});

test("on a list that two work trees share an overwritten task is one finding, with both writers", async () => {
  const { story, session } = setUp();
  const other = story.session({ project: `${story.project}-2` });
  const path = join(story.context.claude.tasks, "team", "1.json");
  for (const [writer, subject] of [
    [session, "Mine"],
    [other, "Yours"],
  ]) {
    writer.fact("note.session", { taskList: "team" });
    story.writeAt(path, taskText(subject));
    const write = { list: "team", path, task: JSON.parse(taskText(subject)), intent: "create" };
    writer.fact("task.write", { ...write, writer: "hookscope", writerSessionId: writer.id });
  }
  expect(await story.findings("task-overwritten")).toMatchObject([
    { project: story.project, link: { cause: { sessionId: other.id }, effect: { sessionId: session.id } } },
  ]);
});

test("an update, a completed task's removal and an empty lock raise nothing", async () => {
  const { story, session, put } = setUp();
  story.write(join(story.context.claude.tasks, session.id, ".lock"), "");
  await put(taskText("Ship"));
  rmSync(await put(taskText("Ship", { status: "completed" })));
  await put(taskText("Next"));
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

test("a task file's removal resolves its finding", async () => {
  const { story, put } = setUp();
  const path = await put(`\uFEFF${taskText("Marked")}`);
  expect(await story.findings("task-invisible")).toMatchObject([{ status: "open" }]);
  rmSync(path);
  expect(await story.findings("task-invisible")).toMatchObject([{ status: "resolved" }]);
});

function withEnvFiles() {
  const story = createStory();
  const { id } = story.session({ live: true });
  const put = (name, text) =>
    story.writeAt(join(story.claudeDir, "session-env", id, `${name}.sh`), `${text}\n`);
  return { story, put };
}

test("env files are read in the client's order, and a mended one stays resolved in a rebuild", async () => {
  const { story, put } = withEnvFiles();
  put("sessionstart-hook-0", "export STAGE=dev");
  put("setup-hook-5", "export STAGE=test");
  expect(await story.findings()).toMatchObject([
    { status: "open", summary: expect.stringMatching(/"dev" in sessionstart-hook-0.sh wins over "test"/) },
  ]);

  put("setup-hook-5", "export STAGE=dev");
  const resolved = await story.findings();
  expect(resolved).toMatchObject([{ kind: "env-conflict", status: "resolved" }]);
  await story.context.ingest.rebuild();
  expect(await story.findings()).toEqual(resolved);
});

test("two secrets conflict, though neither is stored", async () => {
  const { story, put } = withEnvFiles();
  put("sessionstart-hook-0", "export DB_PASSWORD=hunter2");
  put("sessionstart-hook-1", "export DB_PASSWORD=swordfish");
  expect(await story.findings()).toMatchObject([
    { kind: "env-conflict", status: "open", summary: expect.stringMatching(/DB_PASSWORD: "\[redacted\]"/) },
  ]);
});

test("a race is found in transcripts alone, and again in a rebuild", async () => {
  const story = createStory();
  const [a] = ["Add retries", "Tidy up"].map((prompt) =>
    story.session({ hooks: false }).prompt(prompt).write("app.ts", prompt),
  );
  a.stop();
  const races = await story.findings("file-race");
  expect(races).toHaveLength(1);
  await story.context.ingest.rebuild();
  expect(await story.findings("file-race")).toEqual(races);
});

test("git in a work tree inside another is no clash", async () => {
  const story = createStory({ start: Date.now() - 600_000 });
  story.session({ live: true }).prompt("Add retries").write("app.ts");
  story.write(`${story.project}/inner/.git`, "gitdir: ../.git/worktrees/inner\n");
  story.session({ project: `${story.project}/inner` });
  const other = story.session({ live: true }).prompt("Look at main");
  other.tool("Bash", { command: "cd inner && git stash" });
  expect(await story.findings("git-clash")).toEqual([]);
  other.tool("Bash", { command: "git stash" });
  expect(await story.findings("git-clash")).toHaveLength(1);
});

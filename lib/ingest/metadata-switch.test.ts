import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { promptRow } from "@/cli/demo/client-files";
import { listTaskVersions } from "@/db/queries/tasks";
import { configure } from "@/e2e/support/data/retention";
import { createStory } from "@/e2e/support/story";
import { claudePaths } from "@/lib/claude/paths";
import { snapshotOf } from "@/lib/claude/tasks/lists";

const task = (id, subject, status = "pending") =>
  JSON.stringify({ id, subject, description: "", status, blocks: [], blockedBy: [] });

describe.each([
  ["on", false],
  ["off", true],
])("switching metadata-only mode %s, and back", (_, first) => {
  function begin() {
    const story = createStory();
    let metadataOnly = first;
    configure(story, { metadataOnly });
    const session = story.session({ live: true });

    async function flip() {
      await story.events();
      metadataOnly = !metadataOnly;
      configure(story, { metadataOnly });
    }

    function createTask(id, subject) {
      // As the hook of an old client does.
      const look = { ...snapshotOf(claudePaths(story.env), session.id), at: +story.tick() };
      story.spool(JSON.stringify(look), { type: "tasks" });
      const path = story.writeAt(join(story.claudeDir, "tasks", session.id, `${id}.json`), task(id, subject));
      session.tool("TaskCreate", { subject, description: "" }, { task: { id } });
      return path;
    }

    const kinds = async (...kinds) => (await story.events({ kinds })).map(({ kind }) => kind);
    const findings = async () =>
      (await story.findings()).map(({ kind, status }) => `${kind} ${status}`).sort();
    return { story, session, flip, createTask, kinds, findings };
  }

  test("overwrites and writes no task", async () => {
    const { story, session, flip, createTask, kinds, findings } = begin();
    createTask("1", "One");
    story.writeAt(join(story.claudeDir, "tasks", session.id, "9.json"), "{");
    await flip();
    createTask("2", "Two");
    await flip();
    createTask("3", "Three");

    for (const step of [() => {}, story.context.ingest.rebuild]) {
      await step();
      expect(await findings()).toEqual(["task-invisible open"]);
      expect(await kinds("task.write", "json.rejected")).toHaveLength(4);
      const states = listTaskVersions(story.context.db).map(({ state }) => state);
      expect(states).toEqual(["listed", "invisible", "listed", "listed"]);
    }
  });

  test("takes a task that was renamed meanwhile for the same task", async () => {
    const { story, session, flip, createTask, findings } = begin();
    const path = createTask("1", "One");
    await flip();
    story.writeAt(path, task("1", "Renamed"));
    session.tool("TaskUpdate", { taskId: "1", subject: "Renamed" }, { success: true });
    await flip();
    createTask("2", "Two");
    expect(await findings()).toEqual([]);
  });

  test("pairs a task's file with a call that is read after it", async () => {
    const { story, session, flip, kinds, findings } = begin();
    story.writeAt(join(story.claudeDir, "tasks", session.id, "1.json"), task("1", "One"));
    await flip();
    session.tool("TaskCreate", { subject: "One", description: "" }, { task: { id: "1" } });
    expect(await findings()).toEqual([]);
    expect(await kinds("task.write")).toHaveLength(1);
  });

  test("repeats no export, and resolves no finding about one", async () => {
    const { story, session, flip, kinds, findings } = begin();
    const file = join(story.claudeDir, "session-env", session.id, "sessionstart-hook-0.sh");
    story.writeAt(file, `export CLAUDE_SESSION_ID=${story.session().id}\n`);
    for (const name of ["A", "B"]) {
      await flip();
      appendFileSync(file, `export ${name}=1\n`);
      expect(await findings()).toEqual(["env-stale open"]);
    }
    expect(await kinds("env.export")).toHaveLength(3);
  });

  test("changes no settings, and records a prompt once", async () => {
    const { story, session, flip, kinds } = begin();
    const hooks = { Stop: [{ hooks: [{ type: "prompt", prompt: "Is it done?" }] }] };
    story.writeAt(join(story.claudeDir, "settings.json"), JSON.stringify({ hooks }));
    for (const prompt of ["one", "two"]) {
      session.payload("UserPromptSubmit", { prompt });
      await flip();
      session.row("user", promptRow(prompt));
      story.writeAt(join(story.claudeDir, "settings.json"), JSON.stringify({ hooks }));
    }
    expect(await kinds("settings.change", "UserPromptSubmit")).toEqual([
      "settings.change",
      "UserPromptSubmit",
      "UserPromptSubmit",
    ]);
  });
});

test("a loop keeps its prompt, its owner and its findings when the mode is switched", async () => {
  const story = createStory();
  const owner = story.session({ live: true }).prompt("/ralph-loop Make every test pass");
  const path = story.loopFile("Make every test pass", { maxIterations: 9 });
  story.session().prompt("hello").blocked("Make every test pass");
  const findings = async () => (await story.findings()).map(({ id, status }) => id + status).sort();
  const before = await findings();
  expect(await story.findings("loop-hijack")).toMatchObject([{ status: "open" }]);

  for (const [iteration, metadataOnly] of [
    [2, true],
    [3, false],
  ]) {
    configure(story, { metadataOnly });
    owner.blocked("Make every test pass");
    story.writeAt(path, readFileSync(path, "utf8").replace(/^iteration: \d+/m, `iteration: ${iteration}`));
    expect(await story.loops()).toMatchObject([
      { prompt: "Make every test pass", owner: owner.id, iteration },
    ]);
    expect(await findings()).toEqual(before);
  }
});

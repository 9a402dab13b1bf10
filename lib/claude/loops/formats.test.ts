import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { cancelLoop } from "@/lib/actions/loops/cancel";
import { isolateLoop } from "@/lib/actions/loops/isolate";

const TASK = "move every table to the new schema";
const PLAN = "plans/schema.plan.md";
const REVIEW = "20260102-030405-abcdef";

const json = (path, fields) => (story, id) =>
  story.writeAt(
    join(story.project, path.replace("*", id)),
    JSON.stringify({ active: true, session_id: id, ...fields }),
  );
const prp = (story, log = "# Progress") =>
  story.loopFile(log, {
    path: ".claude/prp-ralph.state.md",
    plan_path: `"${PLAN}"`,
    iteration: 2,
    started_at: "",
  });
const review = (story) =>
  story.loopFile(TASK, { path: ".claude/review-loop.local.md", review_id: REVIEW, max_iterations: "" });

test.each([
  [json(".omc/state/ralph-state.json", { prompt: TASK, iteration: 3 }), { prompt: TASK, iteration: 3 }],
  [json(".omc/state/sessions/*/ralph-state.json", { max_iterations: 9 }), { maxIterations: 9 }],
  [
    json(".omc/state/ultrawork-state.json", { original_prompt: TASK, reinforcement_count: 4 }),
    { prompt: TASK, iteration: 4 },
  ],
  [(story) => prp(story), { plugin: "prp-ralph", prompt: PLAN, iteration: 2, completionPromise: "COMPLETE" }],
  [review, { plugin: "review-loop", prompt: TASK, iteration: null }],
])("format %# is listed and can be cancelled", async (write, expected) => {
  const story = createStory();
  const path = write(story, story.session({ live: true }).id);
  const loops = await story.loops();
  expect(loops).toMatchObject([{ ...expected, path, status: "active", damage: null }]);
  await cancelLoop(story.context, loops[0].id);
  expect([existsSync(path), await story.loops()]).toMatchObject([false, [{ status: "cancelled" }]]);
});

test("a loop that its plugin has switched off is over", async () => {
  const story = createStory();
  const { id } = story.session({ live: true });
  for (const active of [true, false]) {
    json(".omc/state/ralph-state.json", { prompt: TASK, active })(story, id);
    expect(await story.loops()).toMatchObject([{ status: active ? "active" : "ended" }]);
  }
  expect(await story.findings()).toEqual([]);
});

test("two files for one task, of which one counts the blocks, raise nothing", async () => {
  const story = createStory();
  const a = story.session({ live: true });
  json(".omc/state/ralph-state.json", { prompt: TASK, iteration: 3 })(story, a.id);
  json(".omc/state/ultrawork-state.json", { original_prompt: TASK, reinforcement_count: 0 })(story, a.id);
  a.blocked(`Task: ${TASK}`).blocked(`Task: ${TASK}`);
  expect(await story.findings()).toEqual([]);
});

test("a plan's loop is the same loop as its progress log grows", async () => {
  const story = createStory();
  story.session();
  for (const log of ["one", "one, two"]) {
    prp(story, log);
    expect(await story.loops()).toHaveLength(1);
  }
});

test.each([
  [`/prp-core:prp-ralph ${PLAN}`, (story) => prp(story), `# Iteration 2\n\n**Plan file**: \`${PLAN}\`\n`],
  [`/review-loop:review-loop ${TASK}`, review, `A review is in reviews/review-${REVIEW}.md. Read it.`],
])("a hijack through %s is known by what its hook quotes", async (command, write, reason) => {
  const story = createStory();
  const a = story.session({ live: true }).prompt(command);
  write(story);
  story.session().prompt("hello").blocked("run the tests first").stop();
  expect(await story.findings("loop-hijack")).toEqual([]);

  const b = story.session().prompt("hello").blocked(reason);
  const found = await story.findings("loop-hijack");
  expect(found).toMatchObject([{ owner: a.id, victim: b.id }]);
  expect(found[0].fixes[0].action).toBe("cancel-loop");
  await expect(isolateLoop(story.context, found[0].loopId)).rejects.toThrow(/more than repeat a prompt/);
});

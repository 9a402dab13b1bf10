import { expect, test } from "vitest";
import { isOpening } from "@/domain/loops/openings";
import { createStory } from "@/e2e/support/story";
import { listEventRows } from "./events";

test("the index of what may have started a loop agrees with the rule for it", async () => {
  const story = createStory();
  const session = story.session();
  for (const text of [
    "/review",
    " \n/Ralph go",
    "see src/loop.ts",
    "ls",
    "./Setup-LOOP.sh",
    "cat >a.local.md",
  ]) {
    session.prompt(text);
    for (const tool of ["Bash", "Grep"]) session.tool(tool, { command: text });
  }
  session.tool("Skill", { skill: "tidy" }).write("run-state.json", "{}");
  await story.events();

  const rows = (filter) => listEventRows(story.context.db, { worktree: story.project, ...filter }).items;
  expect(rows({ openings: true })).toEqual(rows({}).filter(isOpening));
  expect(rows({ openings: true })).toHaveLength(8);
});

test.each([3, 300])("a work tree's events of one kind are its own, among %i others", async (others) => {
  const story = createStory();
  const [here, elsewhere] = [story.session(), story.session({ project: story.home })];
  here.fact("custom.note", { text: "first" });
  for (let n = 0; n < others; n++) elsewhere.fact("custom.note", { text: "other" });
  here.fact("custom.note", { text: "last" });
  await story.events();

  const notes = listEventRows(story.context.db, { worktree: story.project, kinds: ["custom.note"] }).items;
  expect(notes.map(({ sessionId }) => sessionId)).toEqual([here.id, here.id]);
});

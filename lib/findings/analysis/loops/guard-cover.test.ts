import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { switchOf } from "@/lib/claude/settings/installed";

const TASK = "move every table to the new schema";

function guarded() {
  const story = createStory();
  const { claude } = story.context;
  const env = { CLAUDE_CODE_SHELL_PREFIX: join(claude.scripts, "tap.sh") };
  story.writeAt(join(claude.config, "settings.json"), JSON.stringify({ env }));
  story.writeAt(switchOf(claude, "guard"), "");
  return story;
}

test("an unscoped loop is no alarm for as long as the guard covers it", async () => {
  const story = guarded();
  story.session({ live: true }).prompt(`/ralph-loop:ralph-loop ${TASK}`);
  story.loopFile(TASK, { max_iterations: 9 });
  expect(await story.findings("loop-unscoped")).toMatchObject([
    { status: "resolved", summary: expect.stringContaining("guard keeps the Stop hook of ralph-loop") },
  ]);

  rmSync(switchOf(story.context.claude, "guard"));
  expect(await story.findings("loop-unscoped")).toMatchObject([
    { status: "open", summary: expect.not.stringContaining("guard") },
  ]);
});

test("a loop that is held off for an owner who has gone is open", async () => {
  const story = guarded();
  const owner = story.session().prompt(`/ralph-loop:ralph-loop ${TASK}`);
  story.loopFile(TASK, { max_iterations: 9 });
  owner.end();
  expect(await story.findings("loop-unscoped")).toMatchObject([
    { status: "open", severity: "warning", summary: expect.stringContaining("an owner that has gone") },
  ]);
});

test.each([
  [TASK, "the owner is unknown"],
  [`/my-loop ${TASK}`, "the plugin is unknown"],
])("after the prompt %j, both findings say that %s", async (prompt, reason) => {
  const story = guarded();
  story.session({ live: true }).prompt(prompt);
  story.loopFile(TASK, { max_iterations: 9 });
  const told = [{ status: "open", summary: expect.stringContaining(`does nothing here, because ${reason}`) }];
  expect(await story.findings("loop-unscoped")).toMatchObject(told);

  story.session().prompt("hello").blocked(TASK);
  expect(await story.findings("loop-hijack")).toMatchObject(told);
});

test("a hijack from before the guard was installed does not speak of it", async () => {
  const story = guarded();
  story.session({ live: true }).prompt(TASK);
  story.loopFile(TASK, { max_iterations: 9 });
  story.session().prompt("hello").blocked(TASK);
  const later = story.tick(60_000);
  utimesSync(join(story.claudeDir, "settings.json"), later, later);
  expect(await story.findings("loop-hijack")).toMatchObject([
    { summary: expect.not.stringContaining("guard") },
  ]);
});

test("a loop in a client that is too old for the tap stays an alarm", async () => {
  const story = guarded();
  story
    .session({ live: true })
    .prompt(`/ralph-loop:ralph-loop ${TASK}`)
    .fact("note.session", { clientVersion: "2.1.100" });
  story.loopFile(TASK, { max_iterations: 9 });
  expect(await story.findings("loop-unscoped")).toMatchObject([
    { status: "open", summary: expect.stringContaining("or later, and this is 2.1.100") },
  ]);
});

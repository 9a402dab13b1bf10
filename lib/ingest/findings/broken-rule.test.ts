import { expect, onTestFinished, test, vi } from "vitest";
import { createStory } from "@/e2e/support/story";
import { loopHijack } from "@/lib/findings/rules/loop-hijack";

const TASK = "move every table to the new schema";

test("a rule that throws is reported once, keeps its findings, and stops no other", async () => {
  const story = createStory();
  story.session().prompt(`/ralph:loop ${TASK}`);
  const victim = story.session().prompt("hello").blocked(TASK);
  const before = await story.findings("loop-hijack");
  expect(before).toMatchObject([{ victim: victim.id, count: 1 }]);

  const broken = vi.spyOn(loopHijack, "find").mockImplementation(() => {
    throw new Error("cannot cope");
  });
  onTestFinished(() => broken.mockRestore());
  victim.blocked(TASK);
  expect(await story.findings("loop-hijack")).toEqual(before);

  story.session({ live: true }).prompt("one").write("a.ts", "one");
  story.session({ live: true }).prompt("two").write("a.ts", "two");
  expect(await story.findings("file-race")).toHaveLength(1);
  expect(await story.events({ kinds: ["detector.failed"] })).toMatchObject([
    { data: { detector: "loop-hijack", message: "cannot cope", worktree: story.project } },
  ]);

  broken.mockRestore();
  victim.blocked(TASK);
  expect(await story.findings("loop-hijack")).toMatchObject([{ count: 3 }]);
});

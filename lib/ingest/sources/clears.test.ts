import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";

test.each([
  ["clear", true],
  ["resume", false],
])("a process's next session after an end by %s has a parent: %s", async (reason, linked) => {
  const story = createStory();
  const first = story.session({ live: true }).end(reason);
  story.session({ live: true });
  const parents = (await story.sessions()).map(({ parentId }) => parentId);
  expect(parents).toEqual([linked ? first.id : null, null]);
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { findLeftovers } from "./find";

test.each([
  ["startup", "export STAGE=dev\n", "heldBack"],
  ["startup", "export CLAUDE_SESSION_DIR='/scratch'\n", "leftovers"],
  ["startup|resume", "export STAGE=dev\n", "leftovers"],
  ["", "export STAGE=dev\n", "leftovers"],
])("with a SessionStart hook for %j, an env file of %j is among %s", async (matcher, exports, list) => {
  const story = createStory();
  const hooks = { SessionStart: [{ matcher, hooks: [{ type: "command", command: "./stage.sh" }] }] };
  story.write(join(story.project, ".claude/settings.json"), JSON.stringify({ hooks }));
  const { id } = story.session().prompt("hello").end();
  story.write(join(story.claudeDir, "session-env", id, "sessionstart-hook-0.sh"), exports);
  await story.sessions();

  expect((await findLeftovers(story.context))[list]).toMatchObject([{ kind: "session-env" }]);
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { explainEvent } from "./explain-event";

function setUp(event, hooks, options = {}) {
  const story = createStory();
  const define = (list) =>
    story.writeAt(
      join(story.project, ".claude/settings.json"),
      JSON.stringify({
        hooks: {
          [event]: list.map(({ matcher, ...hook }) => ({ matcher, hooks: [{ type: "command", ...hook }] })),
        },
      }),
    );
  if (hooks.length > 0) define(hooks);
  const session = story.session(options);

  function denied(id, reason) {
    const call = { type: "tool_use", id, name: "Bash", input: { command: "ls" } };
    session.row("assistant", { message: { id: `reply-${id}`, content: [call] } });
    const content = `PreToolUse:Bash hook error: ${reason}`;
    session.row("user", {
      message: { content: [{ type: "tool_result", tool_use_id: id, is_error: true, content }] },
    });
  }

  /** The hooks of each event of a kind. */
  const explain = async (kind) =>
    (await story.events({ kinds: [kind] })).map(({ id }) => explainEvent(story.context, id).hooks);
  return { story, session, define, denied, explain };
}

test("a run that the client did not name goes to the hook with its words, and otherwise to none", async () => {
  const { story, denied, explain } = setUp("PreToolUse", [
    { command: "sh paths.sh" },
    { command: "sh git.sh" },
  ]);
  story.write(join(story.project, "paths.sh"), 'deny "Writes outside the project are refused: $path"');
  story.write(join(story.project, "git.sh"), 'deny "Force pushes are refused"');
  denied("a", "Writes outside the project are refused: /etc/hosts");
  denied("b", "Rule 12 says that such calls are refused");

  expect(await explain("PreToolUse")).toMatchObject([
    [
      { name: "paths", effect: expect.stringContaining("/etc/hosts") },
      { name: "git", fires: true, run: null, reason: expect.stringContaining("refused too") },
    ],
    [
      { name: "unnamed hook", source: null, reason: expect.stringContaining("paths or git") },
      { name: "paths", run: null },
      { name: "git", run: null },
    ],
  ]);
});

test("a run that was seen beats the settings, whether they rule it out or lack it", async () => {
  const { denied, explain } = setUp("PreToolUse", [{ command: "./edits.sh", matcher: "Edit" }]);
  denied("a", "[./edits.sh]: No");
  denied("b", "[./stranger.sh]: No");
  expect(await explain("PreToolUse")).toMatchObject([
    [{ name: "edits", fires: true, reason: expect.stringContaining("say otherwise") }],
    [
      { name: "stranger", fires: true, source: null },
      { name: "edits", fires: false },
    ],
  ]);
});

test("a hook that was written after an event is not said to have run for it", async () => {
  const { session, define, explain } = setUp("UserPromptSubmit", []);
  session.prompt("Before");
  define([{ command: "./late.sh" }]);
  session.prompt("After");
  expect(await explain("UserPromptSubmit")).toMatchObject([[{ fires: null }], [{ fires: true }]]);
});

test("a hook that a Stop's summary lacks is not said to have run", async () => {
  const { session, explain } = setUp("Stop", [{ command: "./listed.sh" }, { command: "./absent.sh" }]);
  session.stop({ command: "./listed.sh" });
  expect(await explain("Stop")).toMatchObject([
    [
      { name: "listed", effect: "no effect" },
      { name: "absent", fires: null },
    ],
  ]);
});

test("a hook that was killed is said to have been, before a timeout can be told from an interrupt", async () => {
  const { session, explain } = setUp("PostToolUse", [{ command: "./slow.sh" }]);
  session.tool("Write", { file_path: "/a.ts" });
  const run = { hookEvent: "PostToolUse", hookName: "PostToolUse:Write", toolUseID: `toolu_${session.id}_1` };
  session.row("attachment", { attachment: { type: "hook_cancelled", ...run } });
  expect(await explain("PostToolUse")).toMatchObject([
    [{ name: "slow", reason: expect.stringMatching(/^It was killed before it had finished/) }],
  ]);
});

test("with no payloads, a run that is told before its Stop does not go to the Stop before", async () => {
  const { story, session, explain } = setUp("Stop", [{ command: "./check.sh" }], { hooks: false });
  session.stop({ command: "./check.sh" });
  session.row("assistant", { message: { id: "again", content: [{ type: "text", text: "Done." }] } });
  const run = { hookEvent: "Stop", toolUseID: "second", command: "./check.sh", exitCode: 1, stderr: "Oh" };
  session.row("attachment", { attachment: { type: "hook_non_blocking_error", ...run } });
  story.tick(30_000);
  session.row("system", { subtype: "stop_hook_summary", toolUseID: "second", hookInfos: [] });
  expect(await explain("Stop")).toMatchObject([
    [{ effect: "no effect" }],
    [{ effects: [{ kind: "failed" }] }],
  ]);
});

test("a background hook's empty answer adds no stranger to those that a Stop's summary lists", async () => {
  const hooks = [{ command: "./costs.sh" }, { command: "./notify.sh" }];
  const { session, explain } = setUp(
    "Stop",
    hooks.map((hook) => ({ ...hook, async: true })),
  );
  session.row("system", { subtype: "stop_hook_summary", toolUseID: "stop", hookInfos: hooks });
  const answer = {
    hookEvent: "Stop",
    hookName: "Stop",
    processId: "async_hook_7",
    exitCode: 0,
    stdout: "{}",
  };
  session.row("attachment", { attachment: { type: "async_hook_response", response: {}, ...answer } });
  const [considered] = await explain("Stop");
  expect(considered.map(({ name }) => name).sort()).toEqual(["costs", "notify"]);
});

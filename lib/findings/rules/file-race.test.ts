import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";

function setUp(options = { live: true }) {
  const story = createStory({ start: Date.now() - 600_000 });
  const [a, b] = [story.session(options), story.session(options)];
  const file_path = join(story.project, "app.ts");
  const edit = (session, old_string, new_string) =>
    session.tool("Edit", { file_path, old_string, new_string });
  a.prompt("Add retries");
  edit(a, "start();", "start();\nretry(3);");
  b.prompt("Tidy up");
  return { story, a, b, edit, file_path, races: () => story.findings("file-race") };
}

test("tells the order and the lost lines, and is open until the turn ends", async () => {
  const { story, a, b, races } = setUp();
  b.write("app.ts", "start();\n").write("app.ts", "start();\nstop();\n").stop();
  expect(await races()).toMatchObject([
    {
      status: "open",
      severity: "error",
      count: 2,
      sessionIds: [a.id, b.id],
      facts: [{ label: "Lost", value: "retry(3);" }],
      link: { cause: { sessionId: b.id }, effect: { sessionId: a.id } },
    },
  ]);

  a.stop();
  const resolved = await races();
  expect(resolved).toMatchObject([{ status: "resolved", count: 2 }]);
  await story.context.ingest.rebuild();
  expect(await races()).toEqual(resolved);
});

test.each([
  ["a Write that keeps it", "warning", ({ b }) => b.write("app.ts", "  start();\r\n  retry(3);\r\n")],
  [
    "a Write that undoes a removal",
    "error",
    ({ a, b, edit }) => edit(a, "debug();", "") && b.write("app.ts", "debug();\nstart();\nretry(3);"),
  ],
  ["an Edit elsewhere", "warning", ({ b, edit }) => edit(b, "one", "two")],
  ["an Edit that takes it out", "error", ({ b, edit }) => edit(b, "retry(3);", "")],
  [
    "a Write after A took it out",
    "warning",
    ({ a, b, edit }) => edit(a, "retry(3);", "") && b.write("app.ts"),
  ],
])("%s is a %s", async (_, severity, act) => {
  const scene = setUp();
  act(scene);
  expect(await scene.races()).toMatchObject([{ severity }]);
});

describe("the turn goes on", () => {
  test.each([
    ["past a blocked Stop", (a) => a.blocked("Run the tests"), (a) => a.stop()],
    [
      "past one that only payloads tell of",
      (a) => a.payload("Stop"),
      (a) => a.payload("Stop", { stop_hook_active: true }),
    ],
    ["past a compaction", (a) => a.payload("SessionStart", { source: "compact" }), (a) => a.stop()],
    ["past a subagent's end", (a) => a.payload("SubagentStop", { agent_id: "x" }), (a) => a.end()],
  ])("%s", async (_, before, after) => {
    const { a, b, races } = setUp();
    before(a);
    b.write("app.ts");
    after(a);
    expect(await races()).toMatchObject([{ status: "resolved" }]);
  });

  test("in transcripts alone", async () => {
    const { a, b, races } = setUp({ hooks: false });
    b.write("app.ts");
    a.stop();
    expect(await races()).toHaveLength(1);
  });
});

describe("raises nothing", () => {
  const answer = { message: { id: "last", content: [{ type: "text", text: "Done." }] } };

  test.each([
    ["a Stop", ({ a }) => a.stop()],
    ["an interrupt", ({ a }) => a.payload("Interrupt")],
    ["a failure", ({ a }) => a.payload("StopFailure")],
    ["the next prompt", ({ a }) => a.prompt("Now the docs")],
    ["the session's end", ({ a }) => a.end()],
    ["an answer with no Stop on record", ({ a }) => a.row("assistant", answer)],
    ["hours of silence", ({ story }) => story.tick(7_200_000)],
  ])("after %s", async (_, end) => {
    const scene = setUp();
    end(scene);
    scene.b.write("app.ts");
    scene.a.prompt("Go on").stop();
    expect(await scene.races()).toEqual([]);
  });

  test("for a session that was killed, even once it is resumed", async () => {
    const { a, b, races } = setUp({ live: false });
    b.write("app.ts");
    expect(await races()).toEqual([]);
    a.payload("SessionStart", { source: "resume" });
    a.prompt("Go on").stop();
    expect(await races()).toEqual([]);
  });

  test("for a failed call, a subagent, or the same path in another work tree", async () => {
    const { story, a, b, file_path, races } = setUp();
    const call = { tool_name: "Write", tool_input: { file_path, content: "" } };
    b.payload("PreToolUse", call);
    b.payload("PostToolUseFailure", call);
    a.payload("PostToolUse", { ...call, agent_id: "helper" });
    story
      .session({ project: `${story.project}-2`, live: true })
      .prompt("Go")
      .write("app.ts");
    expect(await races()).toEqual([]);
  });
});

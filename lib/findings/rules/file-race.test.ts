import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import { fileRace } from "./file-race";

function setUp() {
  const history = createHistory();
  const [a, b] = [history.session(), history.session()];
  const file_path = join(PROJECT, "app.ts");
  const edit = (session, old_string, new_string) =>
    session.tool("Edit", { file_path, old_string, new_string });
  a.prompt("Add retries");
  edit(a, "start();", "start();\nretry(3);");
  b.prompt("Tidy up");
  return { history, a, b, edit, file_path, races: () => history.findings(fileRace) };
}

test("tells the order and the lost lines, and is open until the turn ends", () => {
  const { a, b, races } = setUp();
  b.write("app.ts", "start();\n").write("app.ts", "start();\nstop();\n").stop();
  expect(races()).toMatchObject([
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
  expect(races()).toMatchObject([{ status: "resolved", count: 2 }]);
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
])("%s is a %s", (_, severity, act) => {
  const scene = setUp();
  act(scene);
  expect(scene.races()).toMatchObject([{ severity }]);
});

describe("the turn goes on", () => {
  test.each([
    ["past a blocked Stop", (a) => a.blocked("Run the tests"), (a) => a.stop()],
    [
      "past one that only payloads tell of",
      (a) => a.event("Stop"),
      (a) => a.event("Stop", { stop_hook_active: true }),
    ],
    ["past a compaction", (a) => a.event("SessionStart", { source: "compact" }), (a) => a.stop()],
    ["past a subagent's end", (a) => a.event("SubagentStop", { agent_id: "x" }), (a) => a.end()],
  ])("%s", (_, before, after) => {
    const { a, b, races } = setUp();
    before(a);
    b.write("app.ts");
    after(a);
    expect(races()).toMatchObject([{ status: "resolved" }]);
  });
});

describe("raises nothing", () => {
  test.each([
    ["a Stop", ({ a }) => a.stop()],
    ["an interrupt", ({ a }) => a.event("Interrupt")],
    ["a failure", ({ a }) => a.event("StopFailure")],
    ["the next prompt", ({ a }) => a.prompt("Now the docs")],
    ["the session's end", ({ a }) => a.end()],
    ["an answer with no Stop on record", ({ a }) => a.reply()],
    ["hours of silence", ({ history }) => history.wait(7_200_000)],
  ])("after %s", (_, end) => {
    const scene = setUp();
    end(scene);
    scene.b.write("app.ts");
    scene.a.prompt("Go on").stop();
    expect(scene.races()).toEqual([]);
  });

  test("for a session that was killed, even once it is resumed", () => {
    const { a, b, races } = setUp();
    a.die();
    b.write("app.ts");
    expect(races()).toEqual([]);
    a.event("SessionStart", { source: "resume" });
    a.prompt("Go on").stop();
    expect(races()).toEqual([]);
  });

  test("for a failed call, a subagent, or the same path in another work tree", () => {
    const { history, a, b, file_path, races } = setUp();
    const call = { tool_name: "Write", tool_input: { file_path, content: "" } };
    b.event("PreToolUse", call);
    b.event("PostToolUseFailure", call);
    a.event("PostToolUse", { ...call, agent_id: "helper" });
    history
      .session({ project: `${PROJECT}-2` })
      .prompt("Go")
      .write("app.ts");
    expect(races()).toEqual([]);
  });
});

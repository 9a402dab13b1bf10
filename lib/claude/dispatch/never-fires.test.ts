import { expect, test } from "vitest";
import { wasMeantFor, whyMissesTools, whyNeverFires } from "./never-fires";

const hook = (fields) => ({
  event: "PreToolUse",
  matcher: null,
  type: "command",
  command: "a.sh",
  ...fields,
});

test.each([
  [{ matcher: "bash" }, '"matcher": "Bash"'],
  [{ matcher: "edit|write" }, '"matcher": "Edit|Write"'],
  [{ matcher: "Edit Write" }, '"matcher": "Edit|Write"'],
  [{ matcher: "^bash$" }, '"matcher": "Bash"'],
  [{ matcher: "*Edit" }, '"matcher": ".*Edit"'],
  [{ matcher: "Bash(git *)" }, '"matcher": "Bash", "if": "Bash(git *)"'],
  [{ matcher: "Edit(*.ts)" }, '"matcher": "Edit", "if": "Edit(*.ts)"'],
  [{ matcher: "Edit(*.ts)|Write(*.ts)" }, '"matcher": "Edit|Write"'],
  [{ matcher: 'tool == "Bash" && tool_input.command matches "rm"' }, '"matcher": "Bash"'],
  [{ matcher: "mcp__memory" }, '"matcher": "mcp__memory__.*"'],
  [{ matcher: ".*\\.ts$" }, undefined],
  [{ event: "SessionStart", matcher: "Startup" }, '"matcher": "startup"'],
  [{ event: "SessionStart", matcher: "Bash" }, undefined],
  [{ event: "Notification", matcher: "permission" }, '"matcher": "permission_prompt"'],
  [{ event: "SessionStart", type: "http" }, undefined],
  [{ event: "Stop", condition: "Bash(git *)" }, undefined],
  [{ condition: "bash(git *)" }, '"if": "Bash(git *)"'],
  [{ condition: "Bash(git *)|Bash(rm *)" }, undefined],
  [{ condition: "tool_input.command matches 'rm'" }, undefined],
  [{ matcher: "Write", condition: "Edit(*.ts)" }, '"if": "Write(*.ts)"'],
  [{ matcher: "Edit", condition: "Bash(git *)" }, '"matcher": "Bash"'],
])("%j never fires", (fields, corrected) => {
  const dead = whyNeverFires(hook(fields));
  expect(dead?.reason).toBeTruthy();
  expect(dead.corrected).toBe(corrected);
});

test.each([
  ...["Bash", "Edit, Write", "Task", "ToolOfTomorrow", "Bash|bash", "Bash(.*)", "write.*"].map((matcher) => ({
    matcher,
  })),
  { matcher: "mcp__memory__.*" },
  { matcher: "mcp__my-notes__list" },
  { matcher: "mcp__(a|b)__.*" },
  { event: "Stop", matcher: "*Edit" },
  { event: "SubagentStop", matcher: "code-reviewer" },
  { event: "FileChanged", matcher: ".envrc|.env" },
  { event: "*", type: "mod" },
  { matcher: "Agent", condition: "Task" },
  { condition: "Bash(git * && rm *)" },
])("%j may fire", (fields) => {
  expect(whyNeverFires(hook(fields))).toBeUndefined();
});

test.each([
  ["bash|Edit", ["Bash"], "Bash|Edit"],
  ["Read, write, edit", ["Write", "Edit"], "Read|Write|Edit"],
  ["Edit|Bash(git *)", ["Bash"], "Edit|Bash"],
  ["Bash|bash|view|grep", undefined, undefined],
  ["Edit|Write|ToolOfTomorrow", undefined, undefined],
  ["Edit|mcp__.*__write", undefined, undefined],
  ["Task|Agent", undefined, undefined],
  ["bash", undefined, undefined],
])("the matcher %s leaves out %j", (matcher, tools, meant) => {
  const why = whyMissesTools(hook({ matcher }));
  expect([why?.tools, why?.meant]).toEqual([tools, meant]);
});

test("the client's version decides", () => {
  expect(whyNeverFires(hook({ matcher: "Edit, Write" }), "2.1.100").corrected).toBe(
    '"matcher": "Edit|Write"',
  );
  expect(whyNeverFires(hook({ event: "Stop", condition: "Bash" }), "2.1.17")).toBeUndefined();
});

test("a dead hook missed only the calls that its corrected form matches", () => {
  const missed = (command) =>
    wasMeantFor(hook({ matcher: "Bash(git *)" }), { event: "PreToolUse", tool: "Bash", input: { command } });
  expect(["ls && git push", "ls"].map(missed)).toEqual([true, false]);
});

test.each([
  ["init|maintenance", "Setup"],
  ["nightly", undefined],
])("the matcher %s of a SessionStart hook belongs on %s", (matcher, belongsOn) => {
  expect(whyNeverFires(hook({ event: "SessionStart", matcher }))).toMatchObject({
    cause: "matcher",
    belongsOn,
  });
});

import { expect, test } from "vitest";
import { readAnswer } from "./answer";

const deny = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';
const read = (stdout, fields = {}) => readAnswer({ event: "PreToolUse", stdout, ...fields });

test.each([
  [`Shell ready\n${deny}\n`, "noise", "deny"],
  [`Shell ready\r\n${JSON.stringify(JSON.parse(deny), null, 2)}\r\n`, "noise", "deny"],
  [`\u001b[0m${deny}`, "noise", "deny"],
  [`checking {it}\n${deny}\ndone`, "noise", "deny"],
  [`${deny}\nbye`, "noise", "deny"],
  ['hi\n{"continue":false}', "noise", "stop"],
  [`${deny}\n${deny}`, "several", "deny"],
  [`{"level":"info"}${deny}`, "several", "deny"],
  ['{"decision":"block",}', "malformed", "block"],
  ['{"decision":"block"', "malformed", "block"],
  ['{"decision":"block","reason":"say "hi""}', "malformed", "block"],
  ["{'decision': 'block'}", "malformed", "block"],
  ["{bad", "malformed", undefined],
  ['{"hookSpecificOutput":{"permissionDecision":"deny"}}', "misshapen", "deny"],
  [deny.replace("PreToolUse", "Stop"), "misshapen", "deny"],
  ['{"decision":"deny"}', "misshapen", "deny"],
  ['{"permissionDecision":"deny"}', "misshapen", "deny"],
  ['{"continue":"no"}', "misshapen", undefined],
])("%j is dropped as %s", (stdout, cause, decision) => {
  expect(read(stdout)).toMatchObject({ treatment: "ignored", dropped: { cause, decision } });
});

test.each([
  "",
  "Formatted 3 files",
  "function f() { return 1 }",
  "{name} is ready",
  'Loaded config {"port":80}',
  '{"a":1}\n{"b":2}',
  'Print {"decision":"block"} to block.',
  '{"async":true}\n{"systemMessage":"later"}',
  "[1]",
])("%j is plain text", (stdout) => {
  expect(read(stdout)).toEqual({ treatment: "passed" });
});

test("context for the model may quote an answer", () => {
  const stdout = 'Hooks answer like this:\n```\n{"decision":"block"}\n```';
  expect(read(stdout, { event: "SessionStart" }).treatment).toBe("passed");
});

test("JSON counts whatever the exit code, unless that is 2", () => {
  expect(read(deny, { exitCode: 1 }).treatment).toBe("blocked");
  expect(read('{"other":1}').treatment).toBe("answered");
  expect(read("{bad", { exitCode: 2 }).treatment).toBe("blocked");
  expect(read("oops", { exitCode: 1 }).treatment).toBe("failed");
});

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { callsFor } from "./calls";

const ground = { project: "/world/project", home: "/world/home", clientVersion: "2.1.358" };
const inputsFor = (condition, event = "PreToolUse") =>
  callsFor({ event, matcher: null, condition, type: "command", inEffect: true }, ground).map(
    ({ input }) => input,
  );

test.each([
  "echo *",
  "echo:*",
  "echo hi",
  "a; echo hi",
  "a & echo $(echo hi) `echo`",
  "a\necho 'hi *",
  "* --force",
])("the command for Bash(%j) runs nothing of the rule", (rule) => {
  for (const [event, status] of [
    ["PreToolUse", 0],
    ["PostToolUseFailure", 1],
  ]) {
    for (const { command } of inputsFor(`Bash(${rule})`, event))
      expect(spawnSync("/bin/sh", ["-c", command], { encoding: "utf8" })).toMatchObject({
        status,
        stdout: "",
        stderr: "",
      });
  }
});

test.each([
  ["Bash(rm *)", { command: "true || rm hookscope-probe" }],
  ["Bash(git push:*)", { command: "true || git push hookscope-probe" }],
  ["Edit(*.ts)", { file_path: "/world/project/hookscope-probe.ts" }],
  ["Write(/src/**)", { file_path: "/world/project/src/hookscope-probe.txt" }],
  ["Read(**/.env)", { file_path: "/world/project/.env" }],
  ["Write(~/.ssh/*)", { file_path: "/world/home/.ssh/hookscope-probe.txt" }],
])("%s gets a call that fits", (condition, input) => expect(inputsFor(condition)).toEqual([input]));

test.each(["Write(//etc/**)", "Read(../../secret)", "Edit(~/../../x)", "mcp__mail__send"])(
  "%s gets none",
  (condition) => expect(inputsFor(condition)).toEqual([]),
);

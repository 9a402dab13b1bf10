import { expect, test } from "vitest";
import { WITHHELD } from "@/domain/cleanup/retention";
import { describeEffects } from "@/domain/hooks/effect";
import { effectsOf } from "./effects";
import { foldEffects } from "./fold";

/* Whole answers are tested against the client, in e2e/dispatch. These are runs as the log has them. */

const refused = { outcome: "blocked", exitCode: 2 };

test.each([
  [{ event: "PreToolUse", outcome: "blocked", stdout: "No force pushes" }, "denied: No force pushes"],
  [{ event: "PermissionRequest", outcome: "blocked", permission: "deny", stdout: "No" }, "denied: No"],
  [{ event: "PermissionRequest", ...refused, stderr: "No" }, /^answer dropped: Exit 2 denies nothing/],
  [{ event: "Stop", ...refused, stdout: "Run the tests" }, /^blocked: No stderr output; .*standard output/],
  [{ event: "PostToolUse", halted: true, stopReason: "Enough" }, "ended the turn: Enough"],
  [{ event: "PreToolUse", permission: "allow", rewriteHash: "a1" }, "rewrote the input; allowed"],
  [{ event: "SessionStart", stdout: WITHHELD, contextChars: 18_000 }, /18,?000 characters, cut/],
  [{ event: "SessionStart", stdout: WITHHELD }, "no effect"],
  [{ event: "PostToolUse", stdout: "Formatted" }, "no effect"],
  [{ event: "PreToolUse", ...refused, via: "async" }, "no effect"],
])("%j: %s", (run, told) => {
  expect(describeEffects(effectsOf(run))).toMatch(told);
});

test("another hook's allow beats an exit 2 on an old client only", () => {
  const event = "PreToolUse";
  const runs = [
    { event, ...refused, stderr: "No" },
    { event, permission: "allow" },
  ];
  const fold = (clientVersion) => foldEffects({ event, clientVersion }, runs).byRun.flat();
  expect(fold("2.1.358").map(({ overruledBy }) => overruledBy)).toEqual([undefined, 0]);
  expect(fold("2.1.100").map(({ overruledBy }) => overruledBy)).toEqual([1, undefined]);
});

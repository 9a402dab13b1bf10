import { expect, test } from "vitest";
import { formatShare, waitOf } from "./wait";

const step = (at, kind, more = {}) => ({
  at,
  kind,
  agentId: null,
  durationMs: null,
  awaited: false,
  ...more,
});
const hook = (at, durationMs, awaited = true) => step(at, "hook.run", { durationMs, awaited });
const turn = (from, to, ...inside) => [step(from, "UserPromptSubmit"), ...inside, step(to, "Stop")];

test.each([
  ["hooks side by side count once", turn(0, 1000, hook(200, 100), hook(400, 300)), 300, 1000],
  ["hooks one after the other add up", turn(0, 1000, hook(200, 100), hook(700, 300)), 400, 1000],
  ["an async hook does not count", turn(0, 1000, hook(900, 800, false)), 0, 1000],
  ["the time between turns is idle", [...turn(0, 1000), ...turn(60_000, 61_000)], 0, 2000],
  [
    "a Stop hook lengthens its turn",
    [...turn(0, 1000), hook(1500, 500), step(61_000, "Notification")],
    500,
    1500,
  ],
  ["a blocked Stop goes on", [...turn(0, 1000), step(1000, "stop.block"), step(3000, "Stop")], 0, 3000],
  ["a subagent's Stop ends no turn", turn(0, 1000, step(100, "Stop", { agentId: "a" })), 0, 1000],
  [
    "waiting for permission is idle, and the call itself is not",
    turn(0, 9000, step(1000, "PermissionRequest"), step(8000, "PostToolUse", { durationMs: 500 })),
    0,
    2500,
  ],
  [
    "a killed turn does not last until it is resumed",
    [step(0, "UserPromptSubmit"), step(500, "PreToolUse"), step(9e6, "SessionStart")],
    0,
    500,
  ],
  [
    "nor does one that no Stop is known for last until the next prompt",
    [step(0, "UserPromptSubmit"), step(500, "model.reply"), ...turn(9e6, 9e6 + 100)],
    0,
    600,
  ],
])("%s", (_, steps, waitedMs, workingMs) => {
  expect(waitOf(steps)).toEqual({ waitedMs, workingMs });
});

test("a share is never rounded to nothing", () => {
  expect([0, 1, 250].map((waitedMs) => formatShare({ waitedMs, workingMs: 1000 }))).toEqual([
    "0%",
    "<1%",
    "25%",
  ]);
});

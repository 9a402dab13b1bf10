import { expect, test } from "vitest";
import { lintHook } from "./lint";

test.each([
  [true, { label: "Move the hook to Setup" }],
  [false, { command: "claude plugin disable kit@market" }],
])("only the author of a plugin is told to edit it (own: %s)", (own, fix) => {
  const plugin = { name: "kit@market", root: "/kit", own };
  const hook = { event: "SessionStart", matcher: "init", type: "command", command: "true", plugin };
  expect(lintHook(hook)).toMatchObject([{ code: "never-fires", fix }]);
});

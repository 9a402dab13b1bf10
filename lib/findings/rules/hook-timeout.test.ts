import { expect, test } from "vitest";
import { GUARD, hooksOn, withHooks } from "@/lib/findings/testing/fixtures";

test("gives the limit, and is resolved by a longer one", () => {
  const { history, session } = withHooks([{ command: GUARD, timeout: 6 }]);
  session.bash("ls", [{ command: GUARD, outcome: "timeout", timeoutMs: 6000, durationMs: 6020 }]).reply();
  expect(history.findings()).toMatchObject([
    { status: "open", summary: expect.stringMatching(/limit of 6 s.*unguarded/) },
  ]);
  history.settings(hooksOn("PreToolUse", { command: GUARD, timeout: 30 }));
  expect(history.findings()).toMatchObject([{ kind: "hook-timeout", status: "resolved" }]);
});

test("a limit in milliseconds is found before any run", () => {
  const { history } = withHooks([{ command: GUARD, timeout: 2000 }]);
  expect(history.findings()).toMatchObject([{ kind: "hook-timeout", status: "open", hook: GUARD }]);
  history.settings(hooksOn("PreToolUse", { command: GUARD, timeout: 2 }));
  expect(history.findings()).toMatchObject([{ status: "resolved" }]);
});

test.each([
  [{}, 1500, 1],
  [{}, undefined, 1],
  [{}, 40, 0],
  [{ async: true }, 1500, 0],
])("a SessionEnd hook with %j, cancelled after %s ms, raises %i", (fields, durationMs, count) => {
  const { history, session } = withHooks();
  history.settings(hooksOn("SessionEnd", { command: GUARD, ...fields }));
  session.end().hookRun({ event: "SessionEnd", command: GUARD, outcome: "cancelled", durationMs });
  expect(history.findings()).toHaveLength(count);
});

test("a plugin's SessionEnd hook needs more than a timeout of its own", () => {
  const { history, session } = withHooks();
  session.end().hookRun({ event: "SessionEnd", command: GUARD, plugin: "saver", outcome: "cancelled" });
  expect(history.findings()).toMatchObject([
    { fixes: [{ label: expect.stringMatching(/SESSIONEND_HOOKS_TIMEOUT_MS/) }] },
  ]);
});

test.each([
  [2000, "./format.sh"],
  [40_000, null],
])("a kill that names no hook, %i ms after the call, is put down to %s", (ms, hook) => {
  const { history, session } = withHooks();
  history.settings(hooksOn("PostToolUse", { command: "./lint.sh" }, { command: "./format.sh", timeout: 2 }));
  session.event("PreToolUse", { tool_name: "Write", tool_use_id: "call" });
  history.wait(ms);
  session.hookRun({ event: "PostToolUse", tool: "Write", toolUseId: "call", outcome: "timeout" });
  expect(history.findings()).toMatchObject([{ kind: "hook-timeout", hook }]);
});

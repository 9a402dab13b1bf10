import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { askClientVersion, recordedEvents } from "./versions";

const sandbox = createSandbox();
afterAll(sandbox.remove);

test("an event is registered from the version that knows it, compared by number", () => {
  expect(recordedEvents(null)).toEqual(recordedEvents("2.1.17"));
  expect(recordedEvents("2.1.77")).not.toContain("StopFailure");
  for (const version of ["2.1.78", "2.1.100", "2.10.0", "10.0.0"]) {
    expect(recordedEvents(version)).toContain("StopFailure");
  }
});

test("no version gets a hook that would take over its work trees", () => {
  expect(recordedEvents("99.0.0").filter((event) => event.startsWith("Worktree"))).toEqual([]);
});

test.each([
  ["echo '2.1.100 (Claude Code)'", "2.1.100"],
  ["echo 'Now using node v22.3.0'; echo '2.1.17 (Claude Code)'", "2.1.17"],
  ["echo '2.2.0-beta.1 (Claude Code)'", "2.2.0"],
  ["echo 'some other claude 9.9.9'", null],
  ["echo '2.1.100 (Claude Code)'; exit 1", null],
])("a client that does `%s` is version %s", (script, version) => {
  const client = sandbox.write(join(sandbox.root, "claude"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  expect(askClientVersion({ ...sandbox.env, HOOKSCOPE_CLAUDE: client })).toBe(version);
});

import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { askClientVersion } from "./ask-version";

const sandbox = createSandbox();
afterAll(sandbox.remove);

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

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { startProcess } from "@/lib/testing/process";
import { pathsInUse } from "./open-files";

const platforms = [
  ...(process.platform === "linux" ? ["linux"] : []),
  ...(["/usr/sbin/lsof", "/usr/bin/lsof"].some(existsSync) ? ["darwin"] : []),
];

test.each(platforms)("as on %s, a working directory and an open file are in use", async (platform) => {
  const { env, home, tmp, project, write, remove } = createSandbox();
  onTestFinished(remove);
  const file = write(join(tmp, "a\\b 日本", "data é"), "x");
  const user = startProcess("sh", ["-c", 'exec 3<"$0"; echo ready; exec sleep 600', file], {
    env,
    cwd: home,
  });
  onTestFinished(user.end);
  await user.printed(/ready/);

  const inUse = await pathsInUse(platform);
  const users = [home, file, dirname(file), project].map((path) => inUse.get(path)?.pid);
  expect(users).toEqual([user.pid, user.pid, user.pid, undefined]);
});

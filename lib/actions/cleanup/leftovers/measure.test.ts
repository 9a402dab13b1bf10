import { execFileSync } from "node:child_process";
import { linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { measure } from "./measure";

test("disk use agrees with du, over hard links, symlinks and a pipe", async () => {
  const { project, tmp, write, remove } = createSandbox();
  onTestFinished(remove);
  linkSync(write(join(project, "a", "b", "file"), Buffer.alloc(200_000, 1)), join(project, "twin"));
  symlinkSync(write(join(tmp, "outside"), Buffer.alloc(900_000, 1)), join(project, "link"));
  symlinkSync("..", join(project, "a", "cycle"));
  execFileSync("mkfifo", [join(project, "pipe")]);

  const { bytes, hazard } = await measure(project);
  expect(Math.ceil(bytes / 1024)).toBe(Number.parseInt(execFileSync("du", ["-sk", project]).toString(), 10));
  expect(hazard).toBeUndefined();
  expect(await measure(join(project, "gone"))).toBeUndefined();
});

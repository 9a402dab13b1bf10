import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { makeSessionFolder, writeSetupLog } from "./folder";

let sandbox: ReturnType<typeof createSandbox>;
let root: string;
beforeEach(() => {
  sandbox = createSandbox();
  root = sandbox.env.HOOKSCOPE_SESSIONS_DIR;
  return sandbox.remove;
});

const modeOf = (path) => statSync(path).mode & 0o777;

test("the folder is private, and a root that other tools share is left as it is", () => {
  sandbox.write(join(root, "sessions.json"), "{}");
  mkdirSync(join(root, "a"), { mode: 0o755 });
  chmodSync(root, 0o755);

  expect(["a", "b"].map((id) => modeOf(makeSessionFolder(root, id)))).toEqual([0o700, 0o700]);
  expect(modeOf(root)).toBe(0o755);
  expect(readdirSync(root)).toEqual(["a", "b", "sessions.json"]);
});

test.each(["", ".", "..", "../out", "a/../../out", "a\0b"])("the id %j gets no folder", (id) => {
  expect(makeSessionFolder(root, id)).toBeUndefined();
  expect(readdirSync(sandbox.tmp)).toEqual([]);
});

test("a symlink is not followed, as the root, the folder or the log", () => {
  const link = join(sandbox.tmp, "link");
  symlinkSync(sandbox.project, link);
  expect(makeSessionFolder(link, "a")).toBeUndefined();
  expect(makeSessionFolder(sandbox.tmp, "link")).toBeUndefined();

  symlinkSync(join(sandbox.project, "log"), join(sandbox.tmp, "setup.log"));
  expect(writeSetupLog(sandbox.tmp, { trigger: "init", cwd: "/" })).toBe(false);
  expect(readdirSync(sandbox.project)).toEqual([]);
});

test("someone else's root is not used", () => {
  mkdirSync(root);
  const getuid = vi.spyOn(process, "getuid").mockReturnValue(statSync(root).uid + 1);
  onTestFinished(() => getuid.mockRestore());
  expect(makeSessionFolder(root, "a")).toBeUndefined();
  expect(existsSync(join(root, "a"))).toBe(false);
});

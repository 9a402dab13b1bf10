import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { homePaths } from "./paths";
import { deleteFromTrash, listTrash, moveToTrash, takeFromTrash } from "./trash";

function setUp() {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const home = homePaths(sandbox.env);
  const trash = (path) =>
    moveToTrash(home, { path, kind: "loop-state", bytes: 1, sessionId: null, project: null, reason: "over" });
  return { ...sandbox, home, trash };
}

const modeOf = (path) => fs.statSync(path).mode & 0o777;

test("an item goes and comes back as the same file, under private parents", async () => {
  const { home, project, trash, write } = setUp();
  const path = write(join(project, "a", "b", "state é.md"), "text");
  const { ino } = fs.statSync(path);

  const item = await trash(path);
  expect(await listTrash(home)).toEqual([item]);
  fs.rmSync(join(project, "a"), { recursive: true });

  expect(await takeFromTrash(home, item)).toBe(true);
  expect(fs.statSync(path)).toMatchObject({ ino, nlink: 1 });
  expect([modeOf(dirname(path)), modeOf(home.trash)]).toEqual([0o700, 0o700]);
  expect(fs.readdirSync(home.trash)).toEqual([]);
});

test.each([
  ["a file", (path) => fs.writeFileSync(path, "new")],
  ["an empty folder", (path) => fs.mkdirSync(path)],
  ["a dangling symlink", (path) => fs.symlinkSync("nowhere", path)],
])("nothing comes back over %s", async (_, occupy) => {
  const { home, project, trash, write } = setUp();
  const file = write(join(project, "file"), "old");
  const folder = dirname(write(join(project, "folder", "file"), "old"));
  for (const path of [file, folder]) {
    const item = await trash(path);
    occupy(path);
    const { ino } = fs.lstatSync(path);
    expect(await takeFromTrash(home, item)).toBe(false);
    expect(fs.lstatSync(path).ino).toBe(ino);
  }
  expect(await listTrash(home)).toHaveLength(2);
});

test("what a kill before the move leaves is not listed, and hides nothing", async () => {
  const { home, project, trash, write } = setUp();
  const unmoved = await trash(write(join(project, "a"), ""));
  fs.renameSync(unmoved.storedAt, unmoved.path);
  write(join(home.trash, "0123456789ab.json"), '{"id":"0123');

  const item = await trash(write(join(project, "b"), ""));
  expect(await listTrash(home)).toEqual([item]);
});

function folderOnAnotherFileSystem() {
  const folder = fs.mkdtempSync("/dev/shm/hookscope-test-");
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

const elsewhere = test.runIf(fs.existsSync("/dev/shm"));

elsewhere("on another file system it is renamed to a private trash there, which git ignores", async () => {
  const { home, trash, write } = setUp();
  const project = folderOnAnotherFileSystem();
  const git = (...args) => execFileSync("git", ["-C", project, ...args], { encoding: "utf8" });
  git("init", "--quiet");
  const path = write(join(project, ".claude", "a"), "text");
  const { dev, ino } = fs.statSync(path);

  const [item, other] = [await trash(path), await trash(write(join(project, ".claude", "b"), ""))];
  expect(fs.statSync(item.storedAt)).toMatchObject({ dev, ino });
  expect(modeOf(dirname(item.storedAt))).toBe(0o700);
  expect(git("status", "--porcelain")).toBe("");

  await deleteFromTrash(home, other);
  expect(await listTrash(home)).toEqual([item]);
  await takeFromTrash(home, item);
  expect(fs.readdirSync(dirname(path))).toEqual(["a"]);
});

elsewhere("a symlink in the place of that trash is refused", async () => {
  const { home, trash, write } = setUp();
  const folder = folderOnAnotherFileSystem();
  fs.mkdirSync(join(folder, "lure"));
  fs.symlinkSync("lure", join(folder, `.hookscope-trash-${process.getuid()}`));
  const path = write(join(folder, "a"), "");

  await expect(trash(path)).rejects.toThrow("symlink or someone else's");
  expect([fs.existsSync(path), fs.readdirSync(join(folder, "lure"))]).toEqual([true, []]);
  expect(fs.readdirSync(home.trash)).toEqual([]);
});

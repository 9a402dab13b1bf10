import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { keepsPromise, normalPromise } from "@/domain/loops/own-loop";
import { createSandbox } from "@/e2e/support/sandbox";
import { createOwnLoop, removeOwnLoop, setLoopField } from "./own-loop";
import { readLoopFile } from "./state";

function setUp() {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const create = (terms = {}, project = sandbox.project) =>
    createOwnLoop(
      project,
      "a",
      { prompt: "go", iteration: 9, maxIterations: 0, completionPromise: null, ...terms },
      sandbox.env,
    );
  return { ...sandbox, create };
}

test("any prompt and promise survive the file and its rewriting", () => {
  const { create } = setUp();
  const unit = fc.constantFrom("\n", "---", "iteration: 1", '"', "'", "$&", "\\", "é", " ", "`");
  const text = fc.string({ unit, minLength: 1 }).filter((text) => text.trim() !== "");
  const survives = fc.property(text, text, (prompt, promise) => {
    const terms = { prompt: prompt.trim(), completionPromise: normalPromise(promise) };
    const { path, loopId } = create(terms);
    setLoopField(path, "iteration", 10);
    expect(readLoopFile(path)).toMatchObject({ ...terms, loopId, iteration: 10, damage: null });
    expect(keepsPromise(`<promise>${promise}</promise>`, terms.completionPromise)).toBe(true);
    removeOwnLoop(path);
  });
  fc.assert(survives, { seed: 1, numRuns: 40 });
});

test("a file saved with a BOM and CRLF still counts", () => {
  const { create, write } = setUp();
  const { path } = create();
  write(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  setLoopField(path, "iteration", 10);
  expect(readLoopFile(path)).toMatchObject({ prompt: "go", iteration: 10, damage: null });
});

test("a loop that was removed is neither rewritten nor removed again", () => {
  const { path } = setUp().create();
  expect(removeOwnLoop(path)).toBe(true);
  expect([setLoopField(path, "iteration", 2), removeOwnLoop(path), existsSync(path)]).toEqual([
    false,
    false,
    false,
  ]);
});

test("git ignores the file in a subfolder of a linked work tree", () => {
  const { create, project, root, env } = setUp();
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, env, encoding: "utf8" });
  const linked = join(root, "linked");
  git(project, "init", "-q");
  git(project, "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--allow-empty", "-qm", "t");
  git(project, "worktree", "add", "-q", linked);
  expect(existsSync(create({}, join(linked, "package")).path)).toBe(true);
  expect(git(linked, "status", "--porcelain")).toBe("");
});

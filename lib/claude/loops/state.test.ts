import { utimesSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { findLoopFiles, readLoopFile } from "./state";

const sandbox = createSandbox();
afterAll(sandbox.remove);

const read = (text) => readLoopFile(sandbox.write(join(sandbox.home, ".claude/ralph-loop.local.md"), text));
const clean =
  '---\nactive: true\niteration: 2\nmax_iterations: 4\ncompletion_promise: "say "hi""\nstarted_at: "2026-01-02T03:04:05Z"\n---\n\none\n---\ntwo: $x\n';

test.each([
  ["clean", clean],
  ["with a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
  ["with blank lines and no spaces", `\n${clean.replace("iteration: 2", "\niteration:2 ")}\n\n`],
])("a state file saved %s", (_, text) => {
  expect(read(text)).toMatchObject({
    folder: sandbox.home,
    declaredOwner: null,
    iteration: 2,
    maxIterations: 4,
    completionPromise: 'say "hi"',
    prompt: "one\n---\ntwo: $x",
    startedAt: new Date("2026-01-02T03:04:05Z"),
    damage: null,
  });
});

test.each([
  [1, "2026-01-02T03:04:05.500Z"],
  [3, "2026-01-02T03:04:05.000Z"],
])("at iteration %i, a file written in the loop's first second puts its start at %s", (iteration, start) => {
  const { path } = read(clean.replace("iteration: 2", `iteration: ${iteration}`));
  const written = new Date("2026-01-02T03:04:05.500Z");
  utimesSync(path, written, written);
  expect(readLoopFile(path).startedAt).toEqual(new Date(start));
});

test("a loop keeps its id while its counter moves, and no longer", () => {
  const { loopId } = read(clean);
  expect(read(clean.replace("iteration: 2", "iteration: 3")).loopId).toBe(loopId);
  expect(read(clean.replace(":05Z", ":06Z")).loopId).not.toBe(loopId);
});

test.each([
  ["just words", /no front matter/],
  [clean.replace("iteration: 2", "iteration: two"), /^iteration is not a whole number/],
  [clean + "x".repeat(1_000_000), /larger than 1 MB/],
])("damage %# is named", (text, damage) => {
  expect(read(text).damage).toMatch(damage);
});

test("the owner may be in the file's name", () => {
  sandbox.write(join(sandbox.project, ".claude/ralph-loop.abc.local.md"), clean);
  sandbox.write(join(sandbox.project, ".claude/ralph-loop.local.md.tmp.12"), clean);
  expect(findLoopFiles(sandbox.project)).toMatchObject([{ declaredOwner: "abc" }]);
});

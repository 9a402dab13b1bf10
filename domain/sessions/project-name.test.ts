import fc from "fast-check";
import { expect, test } from "vitest";
import { namesakesAmong, projectName } from "./project-name";

const namesOf = (paths) => paths.map((path) => projectName(path, namesakesAmong(paths)));

test("a project has as much of its path as tells it from the others", () => {
  expect(namesOf(["/me/work/api", "/me/play/api", "/me/blog", "/a/src/app", "/b/src/app", "/app"])).toEqual([
    "work/api",
    "play/api",
    "blog",
    "a/src/app",
    "b/src/app",
    "/app",
  ]);
  expect(namesOf(["/me/api", "/me/api", "imported:/me/api"])).toEqual(["api", "api", "api (imported)"]);
});

test("no two projects have one name", () => {
  const path = fc
    .array(fc.constantFrom("a", "b", "é c"), { maxLength: 4 })
    .map((parts) => `/${parts.join("/")}`);
  const differ = fc.property(fc.uniqueArray(path), (paths) => new Set(namesOf(paths)).size === paths.length);
  fc.assert(differ, { seed: 1 });
});

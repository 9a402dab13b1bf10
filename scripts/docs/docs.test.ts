import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { lists } from "./lists";
import { fillMarkers, markersIn } from "./markers";

const pages = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(`docs/${name}`, "utf8") }))
  .filter(({ text }) => markersIn(text).length > 0);

test("every list has one place in the manual, and every marker has a list", () => {
  expect(pages.flatMap(({ text }) => markersIn(text)).sort()).toEqual(Object.keys(lists).sort());
});

// A page is its own snapshot, so Vitest's --update rewrites it.
test.each(pages)("$name is up to date (if not: npm run docs)", async ({ name, text }) => {
  await expect(fillMarkers(text, lists)).toMatchFileSnapshot(resolve("docs", name));
});

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));

const pages = [".", "docs"].flatMap((folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name)),
);

const proseOf = (page: string) => readFileSync(join(root, page), "utf8").replace(/^ *```.*?^ *```/gms, "");

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const relativeLinksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, link]) => link);

function resolves(page: string, link: string): boolean {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(root, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test.each(pages)("every relative link in %s leads to its file and heading", (page) => {
  expect(relativeLinksOf(page).filter((link) => !resolves(page, link))).toEqual([]);
});

test("the README links to every page of the manual", () => {
  const manual = pages.filter((page) => dirname(page) === "docs");
  expect(relativeLinksOf("README.md")).toEqual(expect.arrayContaining(manual));
});

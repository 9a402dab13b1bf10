import { expect, test } from "vitest";
import { shortenPaths } from "./paths";

test.each([
  ["/home/zoé/my (shop)/src/a.ts is gone", "src/a.ts is gone"],
  ["“sh: /home/zoé/my (shop)/a.sh: not found”", "“sh: a.sh: not found”"],
  ["see /home/zoé/.claude/a and /home/zoé/b.", "see ~/.claude/a and ~/b."],
  ["/home/zoé/my (shop) 2/a.ts", "~/my (shop) 2/a.ts"],
  ["in /home/zoé/my (shop)/ only", "in ~/my (shop)/ only"],
  ["/mnt/home/zoé/a and /home/zoém/a", "/mnt/home/zoé/a and /home/zoém/a"],
])("%s", (text, short) => {
  expect(shortenPaths(text, { project: "/home/zoé/my (shop)", home: "/home/zoé" })).toBe(short);
});

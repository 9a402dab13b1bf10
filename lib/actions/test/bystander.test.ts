import { expect, test } from "vitest";
import { harmTo } from "./bystander";

const lot = (line, paths = []) => ({
  received: [{ event: "SessionStart", by: "memory", kind: "context", line }],
  sent: "",
  requests: 3,
  paths,
});

test("a hook whose words vary does harm only when they are traced to A", () => {
  const alone = [lot("No files yet"), lot("Lately: b.txt")];
  expect(harmTo(lot("Lately: a.txt"), alone, "marker")).toBeUndefined();
  const path = { hook: { name: "memory", event: "SessionStart" }, words: "a.txt" };
  expect(harmTo(lot("Lately: a.txt", [path]), alone, "marker")).toEqual({
    lines: ["memory gave B something of A's: a.txt"],
    hooks: ["memory on SessionStart"],
    isCertain: true,
  });
});

import { expect, test } from "vitest";
import { parsePs } from "./processes";

test("ps's table is read, less its zombies", () => {
  const table =
    "  501 S+   Mon Dec  7 09:05:01 2026     claude --resume x\n  502 Z    Mon Dec  7 09:05:02 2026 (sh)\n";
  expect(parsePs(table)).toEqual([
    {
      pid: 501,
      start: "Mon Dec 7 09:05:01 2026",
      startedAt: new Date("2026-12-07T09:05:01Z"),
      args: ["claude", "--resume", "x"],
    },
  ]);
});

import { expect, test } from "vitest";
import { findingSchema } from "./finding";

const untitled = {
  id: "0123456789ab",
  kind: "hook-slow",
  status: "open",
  project: "/shop",
  severity: "warning",
  summary: "A hook was slow.",
  sessionIds: [],
  evidence: [],
  story: [],
  fixes: [],
  count: 1,
  firstAt: new Date(0),
  lastAt: new Date(0),
};

test("a finding that was exported with no title is read whole", () => {
  expect(findingSchema.parse(JSON.parse(JSON.stringify(untitled)))).toEqual(untitled);
});

test("a hijack without its owner and victim is refused", () => {
  expect(findingSchema.safeParse({ ...untitled, kind: "loop-hijack" }).success).toBe(false);
});

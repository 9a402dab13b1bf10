import { expect, test } from "vitest";
import { diffText, readableOf } from "./readable";

test("a Write over a file shows what changed", () => {
  const call = { tool_name: "Write", tool_input: { file_path: "/a", content: "one\n2\n" } };
  const result = { ...call, tool_response: { originalFile: "one\ntwo\n" } };
  expect(readableOf([{ data: call }, { data: result }])).toEqual({
    facts: [["File", "/a"]],
    blocks: [{ title: "Change", form: "diff", text: " one\n-two\n+2" }],
  });
});

test("a change too large to minimise is still shown whole", () => {
  expect(diffText("old\n", "new\n".repeat(3000))).toBe(`-old${"\n+new".repeat(3000)}`);
});

test("a kind that we do not know shows its fields", () => {
  const { facts, blocks } = readableOf([
    { kind: "New", data: { session_id: "s", retryCount: 2, detail: { a: 1 } } },
  ]);
  expect(facts).toEqual([["Retry count", "2"]]);
  expect(blocks).toEqual([{ title: "Detail", text: '{\n  "a": 1\n}' }]);
});

import { expect, test } from "vitest";
import { readableOf } from "./readable";

test("a Write over a file shows what changed", () => {
  const call = { tool_name: "Write", tool_input: { file_path: "/a", content: "one\n2\n" } };
  const result = { ...call, tool_response: { originalFile: "one\ntwo\n" } };
  expect(readableOf([{ data: call }, { data: result }])).toEqual({
    facts: [["File", "/a"]],
    blocks: [{ title: "Change", form: "diff", text: " one\n-two\n+2" }],
  });
});

test("an image among a tool's words is its type and size", () => {
  const data = "[image/png, 30 KB, not stored]";
  const tool_response = [
    { type: "text", text: "Taken" },
    { type: "image", source: { type: "base64", data } },
  ];
  expect(readableOf([{ data: { tool_input: {}, tool_response } }]).blocks).toEqual([
    { title: "Output", text: `Taken\n${data}` },
  ]);
});

test("a kind that we do not know shows its fields", () => {
  const { facts, blocks } = readableOf([
    { kind: "New", data: { session_id: "s", retryCount: 2, detail: { a: 1 } } },
  ]);
  expect(facts).toEqual([["Retry count", "2"]]);
  expect(blocks).toEqual([{ title: "Detail", text: '{\n  "a": 1\n}' }]);
});

test("a tapped run shows its input, and what it did to a loop's counter", () => {
  const state = (iteration) => [{ path: "/shop/loop.md", iteration }];
  const data = { event: "Stop", cwd: "/shop", input: '{"a":1}', stateBefore: state(1), stateAfter: state(2) };
  const { facts, blocks } = readableOf([{ kind: "hook.run", data }]);
  expect(facts).toContainEqual(["Loop state", "loop.md: iteration 1 → iteration 2"]);
  expect(blocks).toEqual([{ title: "Input", text: '{\n  "a": 1\n}' }]);
});

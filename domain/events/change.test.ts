import { expect, test } from "vitest";
import { changeOf, diffText } from "./change";
import { SHED, SHED_TEXT, SHORTENED } from "./event";

const edit = (tool_input, originalFile?) => ({
  tool_name: "Edit",
  tool_input,
  tool_response: { originalFile },
});
const write = (content, tool_response, more = {}) => ({
  tool_name: "Write",
  tool_input: { content },
  tool_response,
  ...more,
});

test.each([
  [
    "an Edit, in whole lines",
    edit({ old_string: "1", new_string: "$&2" }, "a\nx = 1\n"),
    " a\n-x = 1\n+x = $&2",
  ],
  [
    "every place of replace_all",
    edit({ old_string: "a", new_string: "b", replace_all: true }, "a\na\n"),
    "-a\n-a\n+b\n+b",
  ],
  ["an Edit whose file is unknown", edit({ old_string: "a", new_string: "b" }), "-a\n+b"],
  ["a new file", write("a\n", { type: "create", originalFile: null }), "+a"],
  ["a notebook's cell", { tool_name: "NotebookEdit", tool_input: { new_source: "x" } }, "+x"],
])("the diff of %s", (_, call, diff) => {
  expect(changeOf(call)).toEqual({ diff });
});

test.each([
  [{ tool_name: "Write" }, "", /metadata-only/],
  [write(SHED_TEXT, SHED_TEXT, { [SHED]: true }), "", /shed/],
  [write("a\n", SHED_TEXT, { [SHED]: true }), "+a", /held before/],
  [write("a\n", { type: "create" }, { [SHORTENED]: {} }), "+a", /too large/],
  [write("a\n", { originalFile: "a\n" }), "", /as it was/],
])("what the log cannot show is said: %j", (call, diff, gap) => {
  expect(changeOf(call)).toEqual({ diff, gap: expect.stringMatching(gap) });
});

test("a change too large to minimise is still shown whole", () => {
  expect(diffText("old\n", "new\n".repeat(3000))).toBe(`-old${"\n+new".repeat(3000)}`);
});

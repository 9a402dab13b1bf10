import { expect, test } from "vitest";
import { taskText } from "@/lib/findings/testing/fixtures";
import { createHistory, DAY } from "@/lib/findings/testing/history";
import { taskInvisible } from "./task-invisible";

test.each([
  ["1", '{"subject":"say "hi""}', /1\.json: .* line 1, column \d+/],
  ["1", `\uFEFF${taskText("Marked")}`, /BOM|byte.order/i],
  ["1", taskText("Short", { blocks: undefined }), /"blocks" is missing/],
  ["hook-17", taskText("Named", { id: "hook-17" }), /hook-17\.json: the id/],
])("%s.json holding %j is invisible until it goes", (name, text, fault) => {
  const history = createHistory();
  const version = history.taskFile(history.session(), name, text);
  const summary = expect.stringMatching(fault);
  expect(history.findings(taskInvisible)).toMatchObject([{ status: "open", summary }]);
  version.state = "removed";
  expect(history.findings(taskInvisible)).toMatchObject([{ status: "resolved", summary }]);
});

test("last month's is not open", () => {
  const history = createHistory();
  history.taskFile(history.session().end(), "1", "{");
  history.wait(30 * DAY);
  expect(history.findings(taskInvisible)).toMatchObject([{ status: "resolved" }]);
});

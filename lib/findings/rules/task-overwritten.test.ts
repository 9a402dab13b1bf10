import { expect, test } from "vitest";
import { taskText } from "@/lib/findings/testing/fixtures";
import { createHistory, DAY } from "@/lib/findings/testing/history";
import { taskOverwritten } from "./task-overwritten";

function setUp() {
  const history = createHistory();
  const session = history.session();
  const lost = history.taskFile(session, "1", taskText("Write the tests"));
  history.taskFile(session, "1", taskText("Run the linter"));
  return { history, session, lost };
}

test("shows both versions, and is resolved once the task is restored", () => {
  const { history, lost } = setUp();
  expect(history.findings(taskOverwritten)).toMatchObject([
    {
      status: "open",
      summary: expect.stringMatching(/Write the tests.*Run the linter/),
      fixes: [{ versionId: lost.id }, {}],
    },
  ]);
  lost.restoredAs = "2";
  expect(history.findings(taskOverwritten)).toMatchObject([{ status: "resolved" }]);
});

test("last month's is open only while its list is in use", () => {
  const { history, session } = setUp();
  history.wait(30 * DAY);
  expect(history.findings(taskOverwritten)).toMatchObject([{ status: "open" }]);
  session.end();
  expect(history.findings(taskOverwritten)).toMatchObject([{ status: "resolved" }]);
});

import { expect, test } from "vitest";
import { looping, TASK } from "@/lib/findings/testing/fixtures";
import { createHistory } from "@/lib/findings/testing/history";
import { LOOP_HOOK } from "@/lib/findings/testing/session";
import { hookSkipped } from "./hook-skipped";

function prevent(fields) {
  const history = createHistory();
  const { owner, loop } = looping(history);
  const prevention = {
    owner: owner.id,
    plugin: "ralph-loop",
    stateFile: loop.path,
    prompt: TASK,
    command: LOOP_HOOK,
  };
  history
    .session()
    .prompt("hello")
    .event("hijack.prevented", { ...prevention, ...fields });
  return { history, loop };
}

test.each([
  [{ lapse: "skipped" }, /was skipped by the loop guard/, "resolved"],
  [{ lapse: "interrupted" }, /was cut short/, "resolved"],
  [{ lapse: "mixed", alsoWithheld: "Run the tests" }, /withheld all of it, with "Run the tests"/, "resolved"],
  [{ lapse: "state" }, /put nothing back/, "open"],
])("%j is told as %s, and is %s once the loop has gone", (fields, summary, afterwards) => {
  const { history, loop } = prevent(fields);
  expect(history.findings(hookSkipped)).toMatchObject([
    { status: "open", hook: LOOP_HOOK, summary: expect.stringMatching(summary) },
  ]);
  history.endLoop(loop, "removed");
  expect(history.findings(hookSkipped)).toMatchObject([{ status: afterwards }]);
});

test("a block that was withheld, and no more, raises nothing", () => {
  expect(prevent({ hookRan: true }).history.findings()).toEqual([]);
});

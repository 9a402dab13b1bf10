import { expect, test } from "vitest";
import { printed, withHooks } from "@/lib/findings/testing/fixtures";
import { MINUTE } from "@/lib/findings/testing/history";

function run(history, session, durations, workMs = 0) {
  for (const durationMs of durations) {
    history.wait(durationMs + workMs);
    session.bash("ls", [printed("ok", { durationMs })]).reply();
  }
}

test("gives the median, the worst and the total, however long the user was away", () => {
  const { history, session } = withHooks();
  session.stop();
  history.wait(30 * MINUTE);
  run(history, session.prompt("Back"), [1000, 2000, 4000]);
  expect(history.findings()).toMatchObject([
    {
      kind: "hook-slow",
      status: "open",
      summary: expect.stringMatching(/7.0 s in 3 runs.*median of 2.0 s and 4.0 s/),
    },
  ]);
  run(history, history.session().prompt("Later"), [50]);
  expect(history.findings()).toMatchObject([{ kind: "hook-slow", status: "resolved" }]);
});

test.each([
  ["under five seconds in all", [2000, 2000], 0],
  ["a small share of the session", [3000, 3000], MINUTE],
])("%s is not slow", (_, durations, workMs) => {
  const { history, session } = withHooks();
  run(history, session, durations, workMs);
  expect(history.findings()).toEqual([]);
});

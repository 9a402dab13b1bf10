import { expect, test } from "vitest";
import { failed, GUARD, printed, withHooks } from "@/lib/findings/testing/fixtures";
import { DAY } from "@/lib/findings/testing/history";
import { hookFailed } from "./hook-failed";

const missingPython = "python3: can't open file '/shop/gone.py': [Errno 2] No such file or directory";

test.each([
  [failed(127, "/bin/sh: 1: ./guard.sh: not found"), /guard.sh was not found.*unguarded/],
  [failed(127, "./guard.sh: line 3: jq: command not found"), /jq was not found/],
  [failed(127, "/usr/bin/env: ‘bash\\r’: No such file or directory", { command: "x" }), /CRLF/],
  [failed(126, "/bin/sh: 1: ./other.sh: Permission denied", { command: "./other.sh" }), /not executable/],
  [failed(1, "oops"), /exited 1 and said “oops”/],
  [{ via: "http", outcome: "error", stderr: "connect ECONNREFUSED 127.0.0.1:9" }, /An http hook.*no server/],
  [failed(2, missingPython, { command: "python3 gone.py" }), /gone.py was not found.*blocks/],
])("gives the cause (%#)", (run, summary) => {
  const { history, session } = withHooks();
  session.bash("ls", [run]).reply();
  expect(history.findings()).toMatchObject([
    { kind: "hook-failed", status: "open", summary: expect.stringMatching(summary) },
  ]);
});

test("a silent success resolves it, once the model has gone on and only for the same tool", () => {
  const { history, session } = withHooks();
  session
    .bash("ls", [failed(1, "oops")])
    .tool("Read", {})
    .reply();
  const later = history.session().prompt("Again").bash("ls");
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
  later.stop();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "resolved" }]);
  later.bash("ls", [failed(1, "oops")]).reply();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
});

test("an async hook is named from the settings, and is resolved when it leaves them", () => {
  const { history, session } = withHooks([{ command: GUARD }, { command: "notify", async: true }]);
  session.bash("ls", [{ via: "async", exitCode: 3, stderr: "no display" }]).reply();
  const [found] = history.findings(hookFailed);
  expect(found).toMatchObject({ hook: "notify", status: "open" });
  expect(found.summary).not.toMatch(/unguarded/);
  history.settings({});
  expect(history.findings(hookFailed)).toMatchObject([{ id: found.id, status: "resolved" }]);
});

test("last month's failure is not open", () => {
  const { history, session } = withHooks();
  session.bash("ls", [failed(1, "oops")]);
  history.wait(30 * DAY);
  expect(history.findings(hookFailed)).toMatchObject([{ status: "resolved" }]);
});

test("a plugin's success does not hide the failure of another with the same command", () => {
  const { history, session } = withHooks();
  session.bash("ls", [failed(1, "oops"), printed("fine")]).reply();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
});

test("a loop's hook that our own cancelling tripped up raises nothing", () => {
  const { history, session } = withHooks();
  const loop = history.loop("Fix it");
  history.endLoop(loop, "cancelled");
  session.hookRun({
    event: "Stop",
    ...failed(1, `mv: cannot stat '${loop.path}.tmp.7': No such file or directory`),
  });
  expect(history.findings(hookFailed)).toEqual([]);
});

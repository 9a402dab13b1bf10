import { expect, test } from "vitest";
import { hooksOn, printed, withHooks } from "@/lib/findings/testing/fixtures";
import { MINUTE } from "@/lib/findings/testing/history";

function run(history, session, durations, workMs = 0) {
  for (const durationMs of durations) {
    history.wait(durationMs + workMs);
    session.bash("ls", [printed("ok", { durationMs })]).reply();
  }
}

test.each(["stop", "reply"])(
  "gives the median, the worst and the total, however long the user was away after a %s",
  (end) => {
    const { history, session } = withHooks();
    session[end]();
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
  },
);

test.each([
  ["under five seconds in all", [2000, 2000], 0],
  ["a small share of the session", [3000, 3000], MINUTE],
])("%s is not slow", (_, durations, workMs) => {
  const { history, session } = withHooks();
  run(history, session, durations, workMs);
  expect(history.findings()).toEqual([]);
});

test.each([{ async: true }, { asyncRewake: true }])("a hook with %j is not slow", (fields) => {
  const { history, session } = withHooks([{ command: "./guard.sh", ...fields }]);
  run(history, session, [9000]);
  expect(history.findings()).toEqual([]);
});

function withPlugin(calls, durations) {
  const { history, session } = withHooks([]);
  const commands = durations.map((_, index) => `check${index}.sh`);
  history.settings({ enabledPlugins: { "big@market": true } });
  history.settings(hooksOn("PreToolUse", ...commands.map((command) => ({ command }))), {
    source: "plugin",
    file: "/plugins/big/hooks/hooks.json",
    plugin: { name: "big@market", root: "/plugins/big" },
  });
  for (let call = 0; call < calls; call++) {
    history.wait(Math.max(...durations));
    session.bash(
      "ls",
      durations.map((durationMs, index) => printed("ok", { command: commands[index], durationMs })),
    );
  }
  return history.findings();
}

test("a plugin's hooks are one finding, in which those that ran side by side count once", () => {
  expect(withPlugin(2, [3000, 3000, 3000])).toMatchObject([
    {
      summary: expect.stringMatching(/3 hooks of the plugin big together.*total of 6.4 s/),
      fixes: [{ command: "claude plugin disable big@market" }, {}],
    },
  ]);
  expect(withPlugin(1, [3000, 3000, 3000])).toEqual([]);
});

test("a plugin's one slow hook is named itself", () => {
  expect(withPlugin(2, [20, 4000, 20])).toMatchObject([{ hook: "check1.sh" }]);
});

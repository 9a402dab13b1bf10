import { expect, test } from "vitest";
import { hooksOn, printed, withHooks } from "@/lib/findings/testing/fixtures";
import { hookConflict } from "./hook-conflict";

const hooks = [{ command: "./dry-run.sh" }, { command: "./quiet.sh" }];

/** The hooks' answers, in the order in which they finish. */
const rewrites = (...commands) =>
  commands.map((command, nth) =>
    printed(
      JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command } } }),
      hooks[nth],
    ),
  );

function conflicting() {
  const { history, session } = withHooks(hooks);
  return { history, session: session.bash("make", rewrites("make -n", "make -s")).bash("ls").stop() };
}

test("it names both hooks and the loser, whichever finishes first, until the same call goes well", () => {
  const { history, session } = conflicting();
  expect(history.findings(hookConflict)).toMatchObject([
    {
      status: "open",
      hook: "./dry-run.sh",
      summary: expect.stringMatching(/`dry-run` was dropped, because .*`quiet` finished later/),
      facts: [
        { label: "Dropped", value: '{"command":"make -n"}' },
        { label: "Used", value: '{"command":"make -s"}' },
      ],
    },
  ]);
  session.bash("make", rewrites("make -n", "make -s").reverse()).stop();
  expect(history.findings(hookConflict)).toMatchObject([{ status: "open", hook: "./quiet.sh", count: 2 }]);
  session.bash("make", rewrites("make -n -s")).stop();
  expect(history.findings(hookConflict)).toMatchObject([{ status: "resolved" }]);
});

test.each([[[hooks[0]]], [[hooks[0], { ...hooks[1], if: "Bash(npm *)" }]]])(
  "the hooks %j no longer meet",
  (now) => {
    const { history } = conflicting();
    history.settings(hooksOn("PreToolUse", ...now));
    expect(history.findings(hookConflict)).toMatchObject([{ status: "resolved" }]);
  },
);

test("hooks that agree, or rewrite different calls, raise nothing", () => {
  const { history, session } = withHooks(hooks);
  const [one, other] = rewrites("a", "b");
  session.bash("make", rewrites("make -n", "make -n")).bash("x", [one]).bash("y", [other]);
  expect(history.findings(hookConflict)).toEqual([]);
});

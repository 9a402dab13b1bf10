import { expect, test } from "vitest";
import { DENY, failed, GUARD, printed, withHooks } from "@/lib/findings/testing/fixtures";

test("says what was dropped, folds repeats, and lasts until an answer gets through", () => {
  const { history, session } = withHooks();
  for (const _ of [1, 2]) session.bash("rm -rf build", [printed(`Shell ready\n${DENY}`)]);
  session.bash("ls", [printed("Shell ready")]).reply();
  expect(history.findings()).toMatchObject([
    {
      status: "open",
      count: 2,
      hook: GUARD,
      summary: expect.stringMatching(/deny.*text before.*Bash tool ran unguarded/),
    },
  ]);
  session.bash("rm -rf build", [printed(DENY)]).reply();
  expect(history.findings()).toMatchObject([{ kind: "hook-output-ignored", status: "resolved" }]);
});

test("plain text and deliberate refusals raise nothing", () => {
  const { history, session } = withHooks();
  session.bash("rm -rf build", [printed("ok {fine}"), printed(DENY), failed(2, "{no}")]);
  expect(history.findings()).toEqual([]);
});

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

test("a reason on standard output is lost, and the Stop that follows does not make up for it", () => {
  const { history, session } = withHooks();
  const block = (stderr) => ({ event: "Stop", ...failed(2, stderr, { stdout: "Run the tests" }) });
  session
    .stop()
    .hookRun(block(""))
    .stop()
    .hookRun({ event: "Stop", ...printed("") })
    .reply();
  expect(history.findings()).toMatchObject([
    { status: "open", summary: expect.stringMatching(/“Run the tests”.*model was told “No stderr output”/) },
  ]);
  session.stop().hookRun(block("Run the tests"));
  expect(history.findings()).toMatchObject([{ status: "resolved" }]);
});

test.each([
  ["grep -q rm && exit 2", 0],
  ['echo "$(cat)" | grep -q rm && exit 2', 0],
  ["echo 'a -> b' && exit 2", 1],
  ["npm test 2>&1 || exit 2", 1],
  [`python3 -c 'print("No"); exit(2)'`, 1],
  [`node -e "console.log('No'); process.exit(2)"`, 1],
])("with no output to go by, a block by %s raises %i", (command, count) => {
  const { history, session } = withHooks([{ command }]);
  session.bash("rm x", [failed(2, "No stderr output", { command })]);
  expect(history.findings()).toHaveLength(count);
});

import { expect, test } from "vitest";
import { GUARD, withHooks } from "@/lib/findings/testing/fixtures";
import { hookBadInput } from "./hook-bad-input";

const script = { path: "/home/dev/shop/guard.py", line: 4 };

/** A session whose guard a scan has found to read this. */
function misreading(misread) {
  const { history, session } = withHooks();
  history.past.settings[0].hooks[0].code = { misreads: [misread] };
  return { history, session: session.bash("rm -rf build") };
}

test("it says where, and what to read instead in the script's language, until the script is mended", () => {
  const { history, session } = misreading({
    kind: "variable",
    name: "$CLAUDE_COMMAND",
    meant: "tool_input.command",
    script,
  });
  session.bash("ls");
  const [finding] = history.findings(hookBadInput);
  expect(finding).toMatchObject({ status: "open", severity: "error", hook: GUARD, count: 2 });
  expect(finding.summary).toContain("`guard` reads $CLAUDE_COMMAND (/home/dev/shop/guard.py:4)");
  expect(finding.fixes[0].detail).toContain('json.load(sys.stdin)["tool_input"]["command"]');

  history.settings({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command: GUARD }] }] } });
  expect(history.findings(hookBadInput)).toMatchObject([{ status: "resolved", fixes: [] }]);
});

test("what only another event has is a reason to move the hook", () => {
  const { history } = misreading({ kind: "field", name: ".tool_response", meant: "tool_response" });
  expect(history.findings(hookBadInput)).toMatchObject([
    { fixes: [{ label: "Move the hook to PostToolUse" }] },
  ]);
});

import { expect, test } from "vitest";
import { looping, ownLoop } from "@/lib/findings/testing/fixtures";
import { createHistory, MINUTE } from "@/lib/findings/testing/history";

test.each([looping, ownLoop])("by a failed turn, until the next prompt (%#)", (start) => {
  const history = createHistory();
  const { owner: a } = start(history);
  a.event("StopFailure", { error: "rate_limit" });
  a.event("Notification", { notification_type: "idle_prompt" });
  expect(history.findings()).toMatchObject([
    {
      kind: "loop-stalled",
      status: "open",
      summary: expect.stringMatching(/since \d{4}-.* UTC: .*rate_limit/),
    },
  ]);
  a.prompt("go on");
  expect(history.findings()).toMatchObject([{ status: "resolved" }]);
});

test.each([
  [9, []],
  [
    11,
    [{ kind: "loop-stalled", status: "open", count: 1, summary: expect.stringMatching(/Bash: rm -r dist/) }],
  ],
])("by a permission prompt of %i minutes ago", (minutes, expected) => {
  const history = createHistory();
  const { owner } = looping(history);
  owner.event("PermissionRequest", { tool_name: "Bash", tool_input: { command: "rm -r dist" } });
  owner.event("Notification", { notification_type: "permission_prompt" });
  history.wait(minutes * MINUTE);
  expect(history.findings()).toMatchObject(expected);
});

const harmless = {
  "a failed turn of a bystander, and of an owner that exits": (history) => {
    const { owner: a } = looping(history);
    for (const session of [history.session(), a]) session.event("StopFailure");
    a.end();
  },
  "a long command that was allowed at once": (history) => {
    const { owner: a } = looping(history);
    a.event("PermissionRequest", { tool_name: "Bash" });
    history.wait(11 * MINUTE);
    a.event("PostToolUse", { tool_name: "Bash", duration_ms: 11 * MINUTE });
  },
};

test.each(Object.entries(harmless))("%s: no finding", (_, play) => {
  const history = createHistory();
  play(history);
  expect(history.findings()).toEqual([]);
});

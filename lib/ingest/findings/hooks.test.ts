import { chmodSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { reportHooks } from "@/lib/actions/hooks/report";

const GUARD = "./guard.sh";
const deny = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';
const printed = (stdout, fields = {}) => ({
  type: "hook_success",
  command: GUARD,
  exitCode: 0,
  stdout,
  ...fields,
});
const failed = (exitCode, said, fields = {}) => ({
  type: "hook_non_blocking_error",
  command: GUARD,
  exitCode,
  stderr: `Failed with non-blocking status code: ${said}`,
  ...fields,
});

let calls = 0;

/** A tool call whose hooks leave these rows, and then the model's reply. */
function call(
  session,
  rows,
  { tool = "Bash", command = "rm -rf build", event = "PreToolUse", reply = true } = {},
) {
  const id = `toolu_${++calls}`;
  const say = (block) => session.row("assistant", { message: { id: `msg_${++calls}`, content: [block] } });
  say({ type: "tool_use", id, name: tool, input: { command } });
  for (const row of rows) {
    const attachment = { hookEvent: event, hookName: `${event}:${tool}`, toolUseID: id, ...row };
    session.row("attachment", { attachment });
  }
  session.row("user", { message: { content: [{ type: "tool_result", tool_use_id: id, content: "ok" }] } });
  if (reply) say({ type: "text", text: "Done." });
}

function setUp({ hooks = [{ command: GUARD }], event = "PreToolUse" } = {}) {
  const story = createStory();
  const group = { matcher: "Bash", hooks: hooks.map((entry) => ({ type: "command", ...entry })) };
  story.write(join(story.project, ".claude/settings.json"), JSON.stringify({ hooks: { [event]: [group] } }));
  const findings = async () => (await story.findings()).filter(({ kind }) => kind.startsWith("hook-"));
  const statuses = async () => (await findings()).map(({ kind, status }) => `${kind} ${status}`);
  return { story, findings, statuses, session: story.session({ hooks: false }).prompt("Go") };
}

const python = "python3 gone.py";
const unopened = `[${python}]: python3: can't open file '/shop/gone.py': [Errno 2] No such file or directory`;
const blocking = (command, blockingError) => ({
  type: "hook_blocking_error",
  blockingError: { command, blockingError },
});

test.each([
  [failed(127, "/bin/sh: 1: ./guard.sh: not found"), /guard.sh does not exist.*unguarded/],
  [
    { type: "hook_non_blocking_error", exitCode: 0, stderr: "connect ECONNREFUSED" },
    /An http hook.*no server/,
  ],
  [blocking(python, unopened), /gone.py was not found.*blocks/],
  [{ type: "async_hook_response", exitCode: 3, stderr: "no display" }, /exited 3.*in the background/],
  [{ type: "hook_cancelled", command: GUARD, timedOut: true, timeoutMs: 6000 }, /limit of 6 s/],
])("the transcript's row for a run that went wrong gives the cause (%#)", async (row, summary) => {
  const { session, findings } = setUp();
  call(session, [row]);
  expect(await findings()).toMatchObject([{ status: "open", summary: expect.stringMatching(summary) }]);
});

test("each dropped answer is also a json.rejected event, and a refusal is neither", async () => {
  const { story, session, statuses } = setUp();
  call(session, [printed("ok {fine}"), printed(deny), blocking(GUARD, `[${GUARD}]: {no}`)]);
  expect(await statuses()).toEqual([]);
  for (const _ of [1, 2]) call(session, [printed(`Shell ready\n${deny}`)]);
  expect(await statuses()).toEqual(["hook-output-ignored open"]);
  expect(await story.events({ kinds: ["json.rejected"] })).toHaveLength(2);
});

test("mending the script resolves its failure, and so it stays in a rebuild", async () => {
  const { story, session, findings, statuses } = setUp();
  const script = story.writeAt(join(story.project, GUARD), "#!/bin/sh\n");
  call(session, [failed(126, "/bin/sh: 1: ./guard.sh: Permission denied")]);
  expect(await findings()).toMatchObject([{ status: "open", fixes: [{ command: `chmod +x ${script}` }] }]);
  chmodSync(script, 0o755);
  expect(await statuses()).toEqual(["hook-failed resolved"]);

  call(session, [failed(1, "oops")]);
  expect(await statuses()).toEqual(["hook-failed open"]);
  utimesSync(script, story.tick(), story.tick());
  const before = await findings();
  expect(before).toMatchObject([{ status: "resolved", count: 2 }]);
  await story.context.ingest.rebuild();
  expect(await findings()).toEqual(before);
});

test("an http hook's failure on Stop is one run with its line in the summary", async () => {
  const { story, session, findings } = setUp({ hooks: [] });
  const [toolUseID, command] = ["firing", "http://127.0.0.1:9/"];
  const attachment = {
    type: "hook_non_blocking_error",
    hookEvent: "Stop",
    toolUseID,
    exitCode: 0,
    stderr: "connect ECONNREFUSED",
  };
  session.row("attachment", { attachment });
  session.row("system", { subtype: "stop_hook_summary", toolUseID, hookInfos: [{ command }] });
  expect(await findings()).toMatchObject([{ hook: command, status: "open" }]);
  expect(reportHooks(story.context, story.project).hooks).toMatchObject([
    { definition: null, runs: 1, failures: 1 },
  ]);
});

test("two plugins' runs of one command are two runs", async () => {
  const { story, session, statuses } = setUp();
  call(session, [failed(1, "oops"), printed("fine")]);
  expect(await statuses()).toEqual(["hook-failed open"]);
  expect(reportHooks(story.context, story.project).hooks).toMatchObject([{ runs: 2, failures: 1 }]);
});

test("an unmarked cancellation is a timeout if the turn goes on, and not after an interrupt", async () => {
  const { session, findings } = setUp({ event: "PostToolUse" });
  call(session, [{ type: "hook_cancelled" }], { event: "PostToolUse", reply: false });
  session.row("user", { message: { content: "[Request interrupted by user]" } });
  session.prompt("Go on").stop();
  expect(await findings()).toEqual([]);
  call(session, [{ type: "hook_cancelled" }], { event: "PostToolUse" });
  expect(await findings()).toMatchObject([{ kind: "hook-timeout", status: "open", hook: GUARD, count: 1 }]);
});

test("short runs add up to a slow hook", async () => {
  const { story, session, statuses } = setUp();
  for (const durationMs of [1000, 2000, 4000]) {
    story.tick(durationMs);
    call(session, [printed("ok", { durationMs })]);
  }
  expect(await statuses()).toEqual(["hook-slow open"]);
});

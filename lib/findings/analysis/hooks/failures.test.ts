import { chmodSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createStory, STATE } from "@/e2e/support/story";
import { reportHooks } from "@/lib/actions/hooks/report";
import { cancelLoop } from "@/lib/actions/loops/cancel";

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

function setUp({ hooks = [{ command: GUARD }], event = "PreToolUse", start = undefined } = {}) {
  const story = createStory({ start });
  const register = (entries) => {
    const group = { matcher: "Bash", hooks: entries.map((entry) => ({ type: "command", ...entry })) };
    story.write(
      join(story.project, ".claude/settings.json"),
      JSON.stringify({ hooks: { [event]: [group] } }),
    );
  };
  register(hooks);
  const findings = async () => (await story.findings()).filter(({ kind }) => kind.startsWith("hook-"));
  const statuses = async () => (await findings()).map(({ kind, status }) => `${kind} ${status}`);
  return { story, register, findings, statuses, session: story.session({ hooks: false }).prompt("Go") };
}

describe("hook-output-ignored", () => {
  test("says what was dropped, folds repeats, and lasts until an answer gets through", async () => {
    const { story, session, findings, statuses } = setUp();
    call(session, [printed(`Shell ready\n${deny}`)]);
    call(session, [printed(`Shell ready\n${deny}`)]);
    call(session, [printed("Shell ready")], { command: "ls" });
    expect(await findings()).toMatchObject([
      {
        status: "open",
        count: 2,
        hook: GUARD,
        summary: expect.stringMatching(/deny.*text before.*Bash tool ran unguarded/),
      },
    ]);
    expect(await story.events({ kinds: ["json.rejected"] })).toHaveLength(2);
    call(session, [printed(deny)]);
    expect(await statuses()).toEqual(["hook-output-ignored resolved"]);
  });

  test("plain text and deliberate refusals raise nothing", async () => {
    const { session, statuses } = setUp();
    const blockingError = { command: GUARD, blockingError: `[${GUARD}]: {no}` };
    call(session, [printed("ok {fine}"), printed(deny), { type: "hook_blocking_error", blockingError }]);
    expect(await statuses()).toEqual([]);
  });
});

describe("hook-failed", () => {
  const python = "python3 gone.py";
  const unopened = `[${python}]: python3: can't open file '/shop/gone.py': [Errno 2] No such file or directory`;

  test.each([
    [failed(127, "/bin/sh: 1: ./guard.sh: not found"), /guard.sh does not exist.*unguarded/],
    [failed(127, "./guard.sh: line 3: jq: command not found"), /jq was not found/],
    [failed(127, "/usr/bin/env: ‘bash\\r’: No such file or directory", { command: "x" }), /CRLF/],
    [failed(126, "/bin/sh: 1: ./other.sh: Permission denied", { command: "./other.sh" }), /not executable/],
    [failed(1, "oops"), /exited 1 and said “oops”/],
    [
      { type: "hook_non_blocking_error", exitCode: 0, stderr: "connect ECONNREFUSED 127.0.0.1:9" },
      /An http hook.*no server/,
    ],
    [
      { type: "hook_blocking_error", blockingError: { command: python, blockingError: unopened } },
      /gone.py was not found.*blocks/,
    ],
  ])("gives the cause %#", async (row, summary) => {
    const { session, findings } = setUp();
    call(session, [row]);
    expect(await findings()).toMatchObject([
      { kind: "hook-failed", status: "open", summary: expect.stringMatching(summary) },
    ]);
  });

  test("a silent success resolves it, once the transcript is beyond it and only for the same tool", async () => {
    const { story, session, statuses } = setUp();
    call(session, [failed(1, "oops")]);
    call(session, [], { tool: "Read" });
    const later = story.session({ hooks: false }).prompt("Again");
    call(later, [], { reply: false });
    expect(await statuses()).toEqual(["hook-failed open"]);
    later.stop();
    expect(await statuses()).toEqual(["hook-failed resolved"]);
    call(later, [failed(1, "oops")]);
    expect(await statuses()).toEqual(["hook-failed open"]);
  });

  test("mending the script resolves it, and so it stays in a rebuild", async () => {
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

  test("an async hook is named from the settings, and is resolved when it leaves them", async () => {
    const { session, register, findings } = setUp({
      hooks: [{ command: GUARD }, { command: "notify", async: true }],
    });
    call(session, [{ type: "async_hook_response", exitCode: 3, stderr: "no display" }]);
    const [found] = await findings();
    expect(found).toMatchObject({ hook: "notify", status: "open" });
    expect(found.summary).not.toMatch(/unguarded/);
    register([]);
    expect(await findings()).toMatchObject([{ id: found.id, status: "resolved" }]);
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

  test("last month's failure is not open", async () => {
    const { session, statuses } = setUp({ start: Date.now() - 30 * 86_400_000 });
    call(session, [failed(1, "oops")]);
    expect(await statuses()).toEqual(["hook-failed resolved"]);
  });

  test("a plugin's success does not hide the failure of another with the same command", async () => {
    const { story, session, statuses } = setUp();
    call(session, [failed(1, "oops"), printed("fine")]);
    expect(await statuses()).toEqual(["hook-failed open"]);
    expect(reportHooks(story.context, story.project).hooks).toMatchObject([{ runs: 2, failures: 1 }]);
  });

  test("a loop's hook that our own cancelling tripped up raises nothing", async () => {
    const { story, session, statuses } = setUp({ start: Date.now() - 5000 });
    story.loopFile("Fix it");
    const [loop] = await story.loops();
    await cancelLoop(story.context, loop.id);
    const attachment = failed(1, `mv: cannot stat '${STATE}.tmp.7': No such file or directory`, {
      hookEvent: "Stop",
    });
    session.row("attachment", { attachment });
    expect(await statuses()).toEqual([]);
  });
});

describe("hook-timeout", () => {
  test("gives the limit, and is resolved by a longer one", async () => {
    const { session, register, findings, statuses } = setUp({ hooks: [{ command: GUARD, timeout: 6 }] });
    call(session, [
      { type: "hook_cancelled", command: GUARD, timedOut: true, timeoutMs: 6000, durationMs: 6020 },
    ]);
    expect(await findings()).toMatchObject([
      { status: "open", summary: expect.stringMatching(/limit of 6 s.*unguarded/) },
    ]);
    register([{ command: GUARD, timeout: 30 }]);
    expect(await statuses()).toEqual(["hook-timeout resolved"]);
  });

  test("an unmarked cancellation is one if the turn goes on, and not after an interrupt", async () => {
    const { session, findings } = setUp({ event: "PostToolUse" });
    call(session, [{ type: "hook_cancelled" }], { event: "PostToolUse", reply: false });
    session.row("user", { message: { content: "[Request interrupted by user]" } });
    session.prompt("Go on").stop();
    expect(await findings()).toEqual([]);
    call(session, [{ type: "hook_cancelled" }], { event: "PostToolUse" });
    expect(await findings()).toMatchObject([{ kind: "hook-timeout", status: "open", hook: GUARD, count: 1 }]);
  });
});

describe("hook-slow", () => {
  function run({ story, session }, durations, workMs = 0) {
    for (const durationMs of durations) {
      story.tick(durationMs + workMs);
      call(session, [printed("ok", { durationMs })]);
    }
  }

  test("gives the median, the worst and the total, however long the user was away", async () => {
    const world = setUp();
    world.session.stop();
    world.story.tick(1_800_000);
    world.session.prompt("Back");
    run(world, [1000, 2000, 4000]);
    expect(await world.findings()).toMatchObject([
      {
        kind: "hook-slow",
        status: "open",
        summary: expect.stringMatching(/7.0 s in 3 runs.*median of 2.0 s and 4.0 s/),
      },
    ]);
    run({ ...world, session: world.story.session().prompt("Later") }, [50]);
    expect(await world.statuses()).toEqual(["hook-slow resolved"]);
  });

  test.each([
    ["under five seconds in all", [2000, 2000], 0],
    ["a small share of the session", [3000, 3000], 60_000],
  ])("%s is not slow", async (_, durations, workMs) => {
    const world = setUp();
    run(world, durations, workMs);
    expect(await world.findings()).toEqual([]);
  });
});

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createStory, LOOP_HOOK, STATE } from "@/e2e/support/story";
import { cancelLoop } from "@/lib/actions/loops/cancel";

const TASK = "move every table to the new schema";
const MINUTE = 60_000;
const said = (pattern) => expect.stringMatching(pattern);

/** A live session that has started a loop. Unless `fields` say otherwise, it is scoped and has a limit. */
function looping(story, fields = {}, { task = TASK, ...options } = {}) {
  const owner = story.session({ live: true, ...options });
  const terms = { session_id: owner.id, max_iterations: 20, ...fields };
  owner.prompt(`/ralph-loop:ralph-loop ${task} --max-iterations ${terms.max_iterations}`);
  const path = story.loopFile(task, terms);
  const edit = (from, to) => story.writeAt(path, readFileSync(path, "utf8").replace(from, to));
  return Object.assign(owner, { path, edit });
}

function ownLoop(story, fields = {}) {
  const owner = story.session({ live: true }).prompt("go");
  const path = `.claude/hookscope-loop.${owner.id}.local.md`;
  story.loopFile(TASK, { path, loop_id: "0123456789ab", max_iterations: 20, ...fields });
  return owner;
}

const cancel = async (story) => cancelLoop(story.context, (await story.loops())[0].id);
const override = (session) =>
  session.row("system", {
    subtype: "informational",
    content: "A hook blocked the turn from ending 9 consecutive times—overriding and ending turn.",
  });

describe("loop-unscoped", () => {
  test("offers isolate, under the plugin's real name, and resolves with a cancel", async () => {
    const story = createStory();
    story.install();
    const a = looping(story, { session_id: "" });
    expect(await story.findings()).toMatchObject([
      { kind: "loop-unscoped", status: "open", sessionIds: [a.id], fixes: [{ action: "isolate-loop" }, {}] },
    ]);
    expect(await story.loops()).toMatchObject([{ plugin: "ralph-loop" }]);
    await cancel(story);
    expect(await story.findings()).toMatchObject([{ status: "resolved", fixes: [] }]);
  });

  test("gives way to the hijack", async () => {
    const story = createStory();
    looping(story, { session_id: "null" });
    await story.findings();
    story.session().prompt("hello").blocked(TASK);
    expect(await story.findings()).toMatchObject([{ kind: "loop-hijack" }]);
  });

  test("has evidence though nobody was seen to start it", async () => {
    const story = createStory();
    story.session();
    story.loopFile(TASK, { max_iterations: 3 });
    expect(await story.findings()).toMatchObject([
      {
        kind: "loop-unscoped",
        evidence: [expect.any(Number)],
        fixes: [{ action: "cancel-loop" }, { detail: expect.stringContaining("no known owner") }],
      },
    ]);
  });
});

describe("loop-runaway", () => {
  test.each([
    [{ max_iterations: 0 }, TASK, /no limit and no completion promise\. So far: 2 blocks and 100 tokens/],
    [
      { max_iterations: 0, completion_promise: "DONE" },
      `${TASK} --max-iterations=3`,
      /"--max-iterations=3" was taken/,
    ],
    [{ iteration: 1 }, TASK, /counter stands still at 1/],
    [{ active: false }, TASK, /`active` is false/],
  ])("with %o and %s", async (fields, task, summary) => {
    const story = createStory();
    looping(story, { iteration: 3, ...fields }, { task })
      .blocked(task)
      .blocked(task);
    const finding = { kind: "loop-runaway", summary: said(summary), count: 2, hook: LOOP_HOOK };
    expect(await story.findings()).toMatchObject([{ ...finding, status: "open" }]);
    await cancel(story);
    expect(await story.findings()).toMatchObject([{ ...finding, status: "resolved" }]);
  });

  test("of ours, and from transcripts alone", async () => {
    const story = createStory();
    ownLoop(story, { max_iterations: 0 });
    story.session({ hooks: false }).prompt("/ralph-wiggum:ralph-loop tidy up").blocked("tidy up");
    const found = await story.findings("loop-runaway");
    expect(found.map(({ status }) => status).sort()).toEqual(["open", "resolved"]);
  });

  test("that the client overrode, until it goes on", async () => {
    const story = createStory();
    const a = looping(story, { iteration: 10 }).blocked(TASK);
    override(a);
    expect(await story.findings()).toMatchObject([{ status: "open", summary: said(/client overrode/) }]);
    a.prompt("go on").blocked(TASK);
    expect(await story.findings()).toMatchObject([{ status: "resolved" }]);
  });

  test("of a hook that is no loop's", async () => {
    const story = createStory();
    for (const _ of [1, 2]) override(story.session().prompt("hi").blocked("test first", "./check.sh"));
    expect(await story.findings()).toMatchObject([{ kind: "loop-runaway", hook: "./check.sh", count: 2 }]);
  });
});

describe("loop-stalled", () => {
  test.each([looping, ownLoop])("by a failed turn, until the next prompt (%#)", async (start) => {
    const story = createStory();
    const a = start(story);
    a.payload("StopFailure", { error: "rate_limit" });
    a.payload("Notification", { notification_type: "idle_prompt" });
    expect(await story.findings()).toMatchObject([
      { kind: "loop-stalled", status: "open", summary: said(/since \d{4}-.* UTC: .*rate_limit/) },
    ]);
    a.prompt("go on");
    expect(await story.findings()).toMatchObject([{ status: "resolved" }]);
  });

  test.each([
    [9, []],
    [11, [{ kind: "loop-stalled", status: "open", count: 1, summary: said(/Bash: rm -r dist/) }]],
  ])("by a permission prompt of %i minutes ago", async (minutes, expected) => {
    const story = createStory({ start: Date.now() - minutes * MINUTE });
    const a = looping(story);
    a.payload("PermissionRequest", { tool_name: "Bash", tool_input: { command: "rm -r dist" } });
    a.payload("Notification", { notification_type: "permission_prompt" });
    expect(await story.findings()).toMatchObject(expected);
  });
});

describe("loop-stranded", () => {
  test("by cd, until the owner is back", async () => {
    const story = createStory();
    const a = looping(story).cd(join(story.project, "sub")).stop();
    expect(await story.findings()).toMatchObject([
      { kind: "loop-stranded", status: "open", summary: said(/ran cd and stopped in sub/) },
    ]);
    a.cd(story.project).prompt("go on").blocked(TASK);
    expect(await story.findings()).toEqual([]);
  });

  test.each([looping, ownLoop])("by /clear (%#)", async (start) => {
    const story = createStory();
    const a = start(story).end("clear");
    a.fact("note.release", { pid: process.pid });
    const finding = { kind: "loop-stranded", summary: said(/\/clear/), sessionIds: [a.id] };
    expect(await story.findings()).toMatchObject([{ ...finding, status: "open" }]);
    await cancel(story);
    expect(await story.findings()).toMatchObject([{ ...finding, status: "resolved" }]);
  });

  test("by an id that is no session's", async () => {
    const story = createStory();
    story.session();
    story.loopFile(TASK, { path: ".claude/ralph-loop.4242.local.md", max_iterations: 5 });
    expect(await story.findings()).toMatchObject([
      { kind: "loop-stranded", summary: said(/4242, is no session's/), evidence: [expect.any(Number)] },
    ]);
  });
});

describe("loop-overwritten", () => {
  const OTHER = "translate the guides";
  const lost = (a, b) => [
    {
      sessionIds: [a.id, b.id],
      summary: said(`"${TASK}" .* is gone.*"${OTHER}"`),
      fixes: [{ command: said(`--session '?${a.id}.* '${TASK}'$`) }],
    },
  ];

  test.each([true, false])("when a scan saw the first file: %s", async (scanned) => {
    const story = createStory();
    const a = looping(story, { iteration: 2 }).blocked(TASK);
    if (scanned) await story.loops();
    story.tick(MINUTE);
    const b = looping(story, {}, { task: OTHER });
    expect(await story.findings()).toMatchObject(lost(a, b));
    expect(await story.findings()).toMatchObject([{ status: "open" }]);
    a.stop();
    expect(await story.findings()).toMatchObject(lost(a, b));
  });

  test.each([
    ["is fed the other prompt", (a) => a.blocked(OTHER)],
    ["is let go early", (a) => a.stop()],
  ])("from transcripts alone, when the owner %s", async (_, fate) => {
    const story = createStory();
    const start = (task) => story.session({ hooks: false }).prompt(`/ralph-loop ${task} --max-iterations 9`);
    const a = start(TASK).blocked(TASK);
    const b = start(OTHER);
    fate(a);
    expect(await story.findings("loop-overwritten")).toMatchObject(lost(a, b));
  });
});

describe("no finding", () => {
  const command = (story, task, flags = "--max-iterations 2") =>
    story.session({ hooks: false }).prompt(`/ralph-loop ${task} ${flags}`);
  const cases = {
    "a loop with no owner that ran to its end": async (story) => {
      const a = looping(story, { session_id: "" }).blocked(TASK);
      await story.loops();
      rmSync(a.path);
      a.stop().payload("StopFailure", { error: "rate_limit" });
      a.cd(join(story.project, "sub")).stop().end("clear");
    },
    "a promise and no limit": (story) => looping(story, { max_iterations: 0, completion_promise: "DONE" }),
    "`active: false` with no block since": async (story) => {
      const a = looping(story, { iteration: 2 }).blocked(TASK);
      await story.loops();
      a.edit("active: true", "active: false");
    },
    "a cd within a turn": (story) => looping(story).cd(join(story.project, "sub")).write("a"),
    "a cd in a loop of ours": (story) => ownLoop(story).cd(join(story.project, "sub")).stop(),
    "a clean exit": (story) => [ownLoop(story).end(), looping(story).end()],
    "a failed turn of a bystander, and of an owner that exits": (story) => {
      const a = looping(story);
      for (const session of [story.session({ live: true }), a]) session.payload("StopFailure");
      a.end();
    },
    "a long command that was allowed at once": (story) => {
      const a = looping(story);
      a.payload("PermissionRequest", { tool_name: "Bash" });
      story.tick(11 * MINUTE);
      a.payload("PostToolUse", { tool_name: "Bash", duration_ms: 11 * MINUTE });
    },
    "a file named after a process, which drives the session that started it": (story) => {
      const a = story.session({ live: true }).prompt(`/ralph-loop ${TASK}`);
      story.loopFile(TASK, { path: ".claude/ralph-loop.4242.local.md", iteration: 2, max_iterations: 5 });
      a.blocked(TASK);
    },
    "a session that restarts its loop": async (story) => {
      const a = looping(story);
      await story.loops();
      a.prompt("/ralph-loop:ralph-loop something else");
      story.loopFile("something else", { session_id: a.id, max_iterations: 5, path: STATE });
    },
    "one loop after another": (story) => {
      command(story, TASK).blocked(TASK).stop();
      looping(story, {}, { task: "something else" });
    },
    "a loop over the file that a finished session left": async (story) => {
      looping(story).end();
      await story.loops();
      looping(story, {}, { task: "something else" });
    },
    "two loops with a file each, from transcripts alone": (story) => {
      const [a, b] = [command(story, TASK).blocked(TASK), command(story, "the other task")];
      a.stop();
      b.blocked("the other task").stop();
    },
    "two commands that started nothing": (story) => {
      for (const session of [command(story, TASK), command(story, "the other task")]) session.stop();
    },
    "a promise kept just after another loop began": (story) => {
      const a = command(story, TASK, "--completion-promise DONE").blocked(TASK);
      command(story, "the other task");
      a.stop({ reply: "<promise>DONE</promise>" });
    },
    "the client's own /loop in two sessions": (story) => {
      const both = ["5m check the deploy", "1h read mail"].map((args) =>
        story.session().prompt(`/loop ${args}`),
      );
      for (const session of both) session.stop();
    },
  };

  test.each(Object.entries(cases))("%s", async (_, play) => {
    const story = createStory();
    await play(story);
    expect(await story.findings()).toEqual([]);
  });
});

import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { listFindings } from "@/db/queries/findings";
import { historyOf } from "@/db/queries/history";
import { createStory, STATE } from "@/e2e/support/story";
import { rules } from "@/lib/findings/catalog";
import { runRule } from "@/lib/findings/rule";

const TASK = "move every table to the new schema";

const agent = { agent_id: "helper" };

/** Each takes the session that acts, and the story. */
const filework = {
  prompt: (session) => session.prompt("carry on"),
  write: (session, story) => session.write("shared.ts", `at ${+story.tick()}`),
  writeAgain: (session) => session.write("shared.ts", `by ${session.id}`),
  writeOther: (session) => session.write("lib/other.ts", `by ${session.id}`),
  checkout: (session) => session.tool("Bash", { command: "git checkout main" }),
  stop: (session) => session.stop(),
  nagged: (session) => session.blocked("Run the tests first.", "check.sh"),
  launch: (session) => session.payload("SubagentStart", agent),
  agentWrites(session, story) {
    const tool_input = { file_path: join(story.project, "shared.ts"), content: "by an agent" };
    session.payload("PostToolUse", {
      ...agent,
      tool_name: "Write",
      tool_use_id: `${+story.tick()}`,
      tool_input,
    });
  },
  agentStops: (session) => session.payload("SubagentStop", agent),
  wait(session, story) {
    story.tick(40 * 60_000);
    session.payload("Notification", { notification_type: "idle_prompt" });
  },
};

const loopwork = {
  prompt: filework.prompt,
  stop: filework.stop,
  wait: filework.wait,
  command: (session) => session.prompt(`/ralph:loop ${TASK}`),
  otherCommand: (session) => session.prompt(`/worker:go ${TASK}`),
  blocked: (session) => session.blocked(TASK),
  nagged: filework.nagged,
  rateLimit: (session) => session.payload("StopFailure", { error: "rate_limit" }),
  fileLoop(session, story) {
    session.prompt(`/ralph-loop ${TASK}`);
    story.loopFile(TASK);
  },
  removeLoop(session, story) {
    rmSync(join(story.project, STATE), { force: true });
    session.stop();
  },
  bloatEnv(session, story) {
    const file = join(story.claudeDir, "session-env", session.id, "sessionstart-hook-0.sh");
    story.writeAt(file, "export MODE=fast\n".repeat(3));
    session.prompt("again");
  },
  failHook(session, story) {
    const failure = { type: "hook_non_blocking_error", command: "lint", exitCode: 1, stderr: "no" };
    session.row("attachment", {
      attachment: { ...failure, hookEvent: "PreToolUse", toolUseID: `${+story.tick()}` },
    });
    session.tool("Bash", { command: "ls" });
  },
};

const answer = (session, hookEvent, command, stdout, toolUseID?) =>
  session.row("attachment", {
    attachment: { type: "hook_success", hookEvent, command, stdout, exitCode: 0, toolUseID },
  });

function register(story, matcher, command) {
  const hooks = {
    PreToolUse: [{ matcher, hooks: [{ type: "command", command }] }],
    Stop: [{ hooks: [{ type: "command", command: "sum-up" }] }],
  };
  story.writeAt(join(story.project, ".claude/settings.json"), JSON.stringify({ hooks }));
}

const hookwork = {
  wait: filework.wait,
  turn: (session) => session.prompt("list").tool("Bash", { command: "ls" }).stop(),
  deadMatcher: (_, story) => register(story, "bash", "guard"),
  badInput: (_, story) => register(story, "Bash", "guard $CLAUDE_TOOL_INPUT"),
  mend: (_, story) => register(story, "Bash", "guard"),
  cut: (session) => answer(session, "SessionStart", "brief", "x".repeat(18_000)),
  flood(session) {
    for (let copy = 0; copy < 4; copy++)
      answer(session.prompt("on"), "UserPromptSubmit", "rules", "x".repeat(8000));
  },
  conflict(session, story) {
    const call = `${+story.tick()}`;
    for (const command of ["one", "other"]) {
      const hookSpecificOutput = { hookEventName: "PreToolUse", updatedInput: { command } };
      answer(session, "PreToolUse", command, JSON.stringify({ hookSpecificOutput }), call);
    }
  },
  recurse: (session) => session.stop().fact("session.nested", { by: session.id }),
};

const NOTE = "The ledger migration is half done, so drop the legacy invoices next";

const crosstalk = {
  wait: filework.wait,
  prompt: filework.prompt,
  stop: filework.stop,
  mark: (session) => session.write(".report.state", "queues.md"),
  held: (session) => session.blocked("Add the Summary section to queues.md", "check.sh"),
  edit: (session) => session.write(`${session.id}.md`),
  reply: (session) => session.stop({ reply: NOTE }),
  recall: (session) => answer(session, "SessionStart", "recall", `Where you left off: ${NOTE}`),
};

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date"] });
  return () => vi.useRealTimers();
});

const byId = (findings) => JSON.parse(JSON.stringify(findings.toSorted((a, b) => a.id.localeCompare(b.id))));

/** Plays a script on the story's own clock, with the update of a drain after each step. Returns the findings. */
async function playTurnByTurn(moves, script) {
  const story = createStory({ deferred: true, start: Date.now() });
  const { db, ingest, update } = story.context;
  const stored = () => byId(listFindings(db).items);
  let serial = 0;
  const begin = (live) => story.session({ id: `session-${++serial}`, live }).prompt("begin");
  const sessions = [begin(true), begin(true), begin(false)];

  function deliver(source, count = Infinity) {
    for (const write of story.pending[source].splice(0, count)) write();
  }

  for (const { who, move, rowsWritten } of script) {
    if (move === "succeed") {
      sessions[who].end();
      sessions[who] = begin(who < 2);
    } else moves[move](sessions[who], story);
    vi.setSystemTime(story.tick());
    deliver("payloads");
    deliver("rows", rowsWritten);
    await update("running");

    const history = historyOf(db, story.project, new Date());
    expect(stored(), `after ${move}`).toEqual(byId(rules.flatMap((rule) => runRule(rule, history))));
  }

  const before = stored();
  await ingest.rebuild();
  expect(stored()).toEqual(before);
  return before;
}

test.each([
  ["files", filework, ["file-race", "git-clash"]],
  [
    "loops, hooks and exports",
    loopwork,
    ["loop-hijack", "loop-runaway", "loop-stalled", "env-bloat", "hook-failed"],
  ],
  ["what crosses between sessions", crosstalk, ["foreign-block", "foreign-context"]],
  [
    "mistaken hooks",
    hookwork,
    ["hook-never-fires", "hook-bad-input", "context-cut", "context-flood", "hook-conflict", "hook-recursion"],
  ],
])(
  "findings about %s are, after every update, those of the whole history and of a rebuild",
  { tags: "slow" },
  async (_, moves, kinds) => {
    const step = fc.record({
      who: fc.nat(2),
      move: fc.constantFrom(...Object.keys(moves), "succeed"),
      // A transcript can lag behind the payloads.
      rowsWritten: fc.constantFrom(0, 2, Infinity, Infinity),
    });
    const seen = new Set();

    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 35 }), async (script) => {
        for (const { kind } of await playTurnByTurn(moves, script)) seen.add(kind);
      }),
      { numRuns: 4, seed: 14, endOnFailure: true },
    );
    expect([...seen]).toEqual(expect.arrayContaining(kinds));
  },
);

const steps = (who, ...moves) => moves.map((move) => ({ who, move, rowsWritten: Infinity }));

test("a race opens again when the Stop that closed it, long after, turns out to have been blocked", async () => {
  const findings = await playTurnByTurn(filework, [
    ...steps(0, "write"),
    ...steps(1, "write"),
    ...steps(0, "nagged", "nagged"),
    { who: 0, move: "nagged", rowsWritten: 0 },
    ...steps(0, "writeOther"),
  ]);
  expect(findings).toMatchObject([{ kind: "file-race", status: "open" }]);
});

test("a race is found when a subagent turns out to have worked on through several turns", async () => {
  const findings = await playTurnByTurn(filework, [
    ...steps(0, "launch", "stop", "agentWrites", "prompt", "stop"),
    ...steps(1, "write", "stop"),
    ...steps(0, "prompt", "stop", "prompt", "stop", "agentStops"),
  ]);
  expect(findings).toMatchObject([{ kind: "file-race", status: "resolved" }]);
});

test("a session that only an ordinary hook has blocked is still seen to run away, or to be captured", async () => {
  const override = (session) =>
    session.row("system", {
      subtype: "informational",
      content: "A hook blocked the turn from ending 9 times",
    });
  const kindsAfter = async (...script) =>
    (await playTurnByTurn({ ...loopwork, override }, script.flat())).map(({ kind }) => kind);

  expect(await kindsAfter(steps(0, ...Array(25).fill("nagged")))).toEqual(["loop-runaway"]);
  expect(await kindsAfter(steps(0, "nagged", "nagged", "override"))).toEqual(["loop-runaway"]);
  const longAgo = [...steps(0, "command", "succeed"), ...steps(1, "wait", "wait", "nagged")];
  expect(await kindsAfter(longAgo, steps(1, "blocked"))).toEqual(["loop-hijack"]);
});

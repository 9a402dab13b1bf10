import { describe, expect, test } from "vitest";
import { looping, ownLoop, TASK } from "@/lib/findings/testing/fixtures";
import { createHistory } from "@/lib/findings/testing/history";
import { LOOP_HOOK } from "@/lib/findings/testing/session";
import { loopRunaway } from "./loop-runaway";

const override = (session) => session.event("stop.override", { message: "A hook blocked the turn 9 times" });

test.each([
  [{ maxIterations: 0 }, /no limit and no completion promise\. So far: 2 blocks and 100 tokens/],
  [
    { maxIterations: 0, completionPromise: "DONE", prompt: `${TASK} --max-iterations=3` },
    /"--max-iterations=3" was taken/,
  ],
  [{ iteration: 1 }, /counter stands still at 1/],
  [{ active: false, inactiveSince: new Date(0) }, /`active` is false/],
])("a loop with %o, until it is cancelled", (fields, summary) => {
  const history = createHistory();
  const { owner, loop } = looping(history, { iteration: 3, ...fields });
  owner.blocked(loop.prompt).blocked(loop.prompt);
  const finding = {
    kind: "loop-runaway",
    summary: expect.stringMatching(summary),
    count: 2,
    hook: LOOP_HOOK,
  };
  expect(history.findings()).toMatchObject([{ ...finding, status: "open" }]);
  history.endLoop(loop, "cancelled");
  expect(history.findings()).toMatchObject([{ ...finding, status: "resolved" }]);
});

test("a loop of ours, and one whose state file was never seen", () => {
  const history = createHistory();
  ownLoop(history, { maxIterations: 0 });
  history.session().prompt("/ralph-wiggum:ralph-loop tidy up").blocked("tidy up");
  expect(history.findings(loopRunaway).map(({ status }) => status)).toEqual(["open", "resolved"]);
});

test("a loop that the client overrode, until it goes on", () => {
  const history = createHistory();
  const { owner } = looping(history, { iteration: 10 });
  override(owner.blocked(TASK));
  expect(history.findings()).toMatchObject([
    { status: "open", summary: expect.stringMatching(/client overrode/) },
  ]);
  owner.prompt("go on").blocked(TASK);
  expect(history.findings()).toMatchObject([{ status: "resolved" }]);
});

test("a hook that is no loop's", () => {
  const history = createHistory();
  for (const _ of [1, 2]) override(history.session().prompt("hi").blocked("test first", "./check.sh"));
  expect(history.findings()).toMatchObject([{ kind: "loop-runaway", hook: "./check.sh", count: 2 }]);
});

function nag(session, times, reason = "test first", command = "./check.sh") {
  for (let count = 0; count < times; count++) session.blocked(reason, command).bash("ls");
  return session;
}

test("a hook's 25th block in a turn, until the turn ends", () => {
  const history = createHistory();
  const session = nag(history.session().prompt("hi"), 24);
  expect(history.findings()).toEqual([]);
  nag(session, 1);
  expect(history.findings()).toMatchObject([{ status: "open", hook: "./check.sh", count: 25 }]);
  session.stop();
  expect(history.findings()).toMatchObject([{ kind: "loop-runaway", status: "resolved" }]);
});

test("a Stop that is timed after its block ends no turn", () => {
  const history = createHistory();
  const session = history.session().prompt("hi");
  for (let count = 0; count < 25; count++) {
    session.bash("ls").reply().event("stop.block", { reason: "test first" }).event("Stop");
  }
  expect(history.findings()).toMatchObject([{ status: "open", count: 25 }]);
});

test("an unknown plugin's loop that shows no end", () => {
  const history = createHistory();
  nag(history.session().prompt(`/grind:go ${TASK}`), 25, TASK, LOOP_HOOK);
  expect(history.findings()).toMatchObject([{ kind: "loop-runaway", status: "open", count: 25 }]);
});

describe("raises nothing", () => {
  test("for one block in each of many turns or sessions, or for a loop within its limit", () => {
    const history = createHistory();
    const session = history.session();
    for (let count = 0; count < 30; count++) {
      for (const each of [session, history.session()]) nag(each.prompt("hi"), 1).stop();
    }
    nag(looping(history, { iteration: 31, maxIterations: 50 }).owner, 30, TASK, LOOP_HOOK);
    expect(history.findings(loopRunaway)).toEqual([]);
  });

  test("for a goal, however long it blocks", () => {
    const history = createHistory();
    const session = history.session({ goals: [{ at: 0, condition: TASK }] }).prompt(`/goal ${TASK}`);
    override(nag(session, 30, `Not yet: ${TASK}`, TASK));
    expect(history.findings()).toEqual([]);
  });

  test("for a promise and no limit", () => {
    const history = createHistory();
    looping(history, { maxIterations: 0, completionPromise: "DONE" });
    expect(history.findings()).toEqual([]);
  });

  test("for `active: false` with no block since", () => {
    const history = createHistory();
    const { owner, loop } = looping(history, { iteration: 2 });
    owner.blocked(TASK);
    Object.assign(loop, { active: false, inactiveSince: history.wait() });
    expect(history.findings()).toEqual([]);
  });
});

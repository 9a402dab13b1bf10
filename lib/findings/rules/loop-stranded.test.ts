import { join } from "node:path";
import { expect, test } from "vitest";
import { looping, ownLoop, TASK } from "@/lib/findings/testing/fixtures";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import { loopStranded } from "./loop-stranded";

test("by cd, until the owner is back", () => {
  const history = createHistory();
  const a = looping(history).owner.cd(join(PROJECT, "sub")).stop();
  expect(history.findings()).toMatchObject([
    { kind: "loop-stranded", status: "open", summary: expect.stringMatching(/ran cd and stopped in sub/) },
  ]);
  a.cd(PROJECT).prompt("go on").blocked(TASK);
  expect(history.findings()).toEqual([]);
});

test.each([looping, ownLoop])("by /clear (%#)", (start) => {
  const history = createHistory();
  const { owner, loop } = start(history);
  owner.end("clear");
  const finding = {
    kind: "loop-stranded",
    summary: expect.stringMatching(/\/clear/),
    sessionIds: [owner.id],
  };
  expect(history.findings()).toMatchObject([{ ...finding, status: "open" }]);
  history.endLoop(loop, "cancelled");
  expect(history.findings()).toMatchObject([{ ...finding, status: "resolved" }]);
});

test("by its owner's death", () => {
  const history = createHistory();
  const { owner } = looping(history);
  owner.die();
  expect(history.findings(loopStranded)).toMatchObject([
    {
      status: "open",
      summary: expect.stringMatching(/process died/),
      fixes: [{ action: "cancel-loop" }, { command: expect.stringMatching(`--resume '?${owner.id}`) }],
    },
  ]);
});

const namedAfterProcess = { path: join(PROJECT, ".claude/ralph-loop.4242.local.md"), declaredOwner: "4242" };

test("by an id that is no session's", () => {
  const history = createHistory();
  history.session();
  history.loop(TASK, namedAfterProcess);
  expect(history.findings()).toMatchObject([
    {
      kind: "loop-stranded",
      summary: expect.stringMatching(/4242, is no session's/),
      evidence: [expect.any(Number)],
    },
  ]);
});

const harmless = {
  "a cd within a turn": (history) => looping(history).owner.cd(join(PROJECT, "sub")).write("a"),
  "a cd in a loop of ours": (history) => ownLoop(history).owner.cd(join(PROJECT, "sub")).stop(),
  "a clean exit": (history) => [ownLoop(history).owner.end(), looping(history).owner.end()],
  "a file named after a process, which drives the session that started it": (history) => {
    const a = history.session().prompt(`/ralph-loop ${TASK}`);
    history.loop(TASK, { ...namedAfterProcess, iteration: 2 });
    a.blocked(TASK);
  },
};

test.each(Object.entries(harmless))("%s: no finding", (_, play) => {
  const history = createHistory();
  play(history);
  expect(history.findings()).toEqual([]);
});

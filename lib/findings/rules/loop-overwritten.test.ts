import { expect, test } from "vitest";
import { looping, TASK } from "@/lib/findings/testing/fixtures";
import { createHistory, MINUTE } from "@/lib/findings/testing/history";
import { loopOverwritten } from "./loop-overwritten";

const OTHER = "translate the guides";
const lost = (a, b) => [
  {
    sessionIds: [a.id, b.id],
    summary: expect.stringMatching(`"${TASK}" .* is gone.*"${OTHER}"`),
    fixes: [{ command: expect.stringMatching(`--session '?${a.id}.* '${TASK}'$`) }],
  },
];

/** A session whose command is all that is known of its loop. */
const command = (history, task, flags = "--max-iterations 2") =>
  history.session().prompt(`/ralph-loop ${task} ${flags}`);

test.each([
  ["state file", (history) => looping(history, { iteration: 2 }).owner],
  ["command alone", (history) => command(history, TASK, "--max-iterations 20")],
])("when the first loop is known from its %s", (_, start) => {
  const history = createHistory();
  const a = start(history).blocked(TASK);
  history.wait(MINUTE);
  const { owner: b } = looping(history, { prompt: OTHER });
  expect(history.findings()).toMatchObject(lost(a, b));
  expect(history.findings()).toMatchObject([{ status: "open" }]);
  a.stop();
  expect(history.findings()).toMatchObject(lost(a, b));
});

test.each([
  ["is fed the other prompt", (a) => a.blocked(OTHER)],
  ["is let go early", (a) => a.stop()],
])("with no state file seen, when the owner %s", (_, fate) => {
  const history = createHistory();
  const a = command(history, TASK, "--max-iterations 9").blocked(TASK);
  const b = command(history, OTHER, "--max-iterations 9");
  fate(a);
  expect(history.findings(loopOverwritten)).toMatchObject(lost(a, b));
});

const harmless = {
  "a session that restarts its loop": (history) => {
    const { owner } = looping(history);
    owner.prompt(`/ralph-loop:ralph-loop ${OTHER}`);
    history.loop(OTHER, { declaredOwner: owner.id });
  },
  "one loop after another": (history) => {
    command(history, TASK).blocked(TASK).stop();
    looping(history, { prompt: OTHER });
  },
  "a loop over the file that a finished session left": (history) => {
    looping(history).owner.end();
    looping(history, { prompt: OTHER });
  },
  "two loops with a file each, which were never seen": (history) => {
    const [a, b] = [command(history, TASK).blocked(TASK), command(history, "the other task")];
    a.stop();
    b.blocked("the other task").stop();
  },
  "two commands that started nothing": (history) => {
    for (const session of [command(history, TASK), command(history, "the other task")]) session.stop();
  },
  "a promise kept just after another loop began": (history) => {
    const a = command(history, TASK, "--completion-promise DONE").blocked(TASK);
    command(history, "the other task");
    a.stop("<promise>DONE</promise>");
  },
  "the client's own /loop in two sessions": (history) => {
    const both = ["5m check the deploy", "1h read mail"].map((args) =>
      history.session().prompt(`/loop ${args}`),
    );
    for (const session of both) session.stop();
  },
};

test.each(Object.entries(harmless))("%s: no finding", (_, play) => {
  const history = createHistory();
  play(history);
  expect(history.findings()).toEqual([]);
});

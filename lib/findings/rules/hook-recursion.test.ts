import { expect, test } from "vitest";
import { hooksOn } from "@/lib/findings/testing/fixtures";
import { createHistory } from "@/lib/findings/testing/history";
import { hookRecursion } from "./hook-recursion";

const command = "./summarise.sh";

function withHooks(...hooks) {
  const history = createHistory();
  history.settings(hooksOn("Stop", { command }, ...hooks));
  return history;
}

/** Sessions of which each but the first is started at the Stop of the one before. */
function chain(history, length) {
  const sessions = [history.session().prompt("Go").stop()];
  while (sessions.length < length)
    sessions.push(
      history
        .session()
        .event("session.nested", { by: sessions.at(-1).id })
        .prompt("Sum up")
        .stop(),
    );
  return sessions.map((session) => session.end().id);
}

test("a chain is found, and stays open until the hook starts a session that starts none", () => {
  const history = withHooks();
  const sessionIds = chain(history, 4);
  chain(history, 1);
  expect(history.findings(hookRecursion)).toMatchObject([
    { status: "open", hook: command, sessionIds, summary: expect.stringContaining("a chain of 4 sessions") },
  ]);
  chain(history, 2);
  expect(history.findings(hookRecursion)).toMatchObject([{ status: "resolved" }]);
});

test("of several hooks it blames the one whose code starts a client, until that code changes", () => {
  const history = withHooks({ command: "./notify.sh" });
  history.past.settings[0].hooks[0].code = { misreads: [], startsClient: "maybe" };
  chain(history, 3);
  expect(history.findings(hookRecursion)).toMatchObject([{ status: "open", hook: command }]);
  history.settings(hooksOn("Stop", { command }, { command: "./notify.sh" }));
  expect(history.findings(hookRecursion)).toMatchObject([{ status: "resolved" }]);
});

test("a session that a hook continues is its own parent", () => {
  const history = withHooks();
  const session = history.session().prompt("Go").stop();
  for (let count = 0; count < 2; count++)
    session.event("session.nested", { by: session.id }).prompt("On").stop();
  expect(history.findings(hookRecursion)).toMatchObject([{ status: "open", sessionIds: [session.id] }]);
});

test("a hook that starts one session at every Stop raises nothing", () => {
  const history = withHooks();
  for (let count = 0; count < 3; count++) chain(history, 2);
  expect(history.findings(hookRecursion)).toEqual([]);
});

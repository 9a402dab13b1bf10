import { expect, test } from "vitest";
import { loopHijack } from "@/lib/findings/rules/loop-hijack";
import { loopUnscoped } from "@/lib/findings/rules/loop-unscoped";
import { install, TASK } from "@/lib/findings/testing/fixtures";
import { createHistory } from "@/lib/findings/testing/history";

const START = `/ralph-loop:ralph-loop ${TASK}`;

function guarded(prompt, session = {}) {
  const history = createHistory();
  install(history, { guard: true });
  const owner = history.session(session).prompt(prompt);
  history.loop(TASK);
  return { history, owner };
}

test("an unscoped loop is no alarm for as long as the guard covers it", () => {
  const { history } = guarded(START);
  expect(history.findings(loopUnscoped)).toMatchObject([
    { status: "resolved", summary: expect.stringContaining("guard keeps the Stop hook of ralph-loop") },
  ]);

  install(history, { guard: false });
  expect(history.findings(loopUnscoped)).toMatchObject([
    { status: "open", summary: expect.not.stringContaining("guard") },
  ]);
});

test("a loop that is held off for an owner who has gone is open", () => {
  const { history, owner } = guarded(START);
  owner.end();
  expect(history.findings(loopUnscoped)).toMatchObject([
    { status: "open", severity: "warning", summary: expect.stringContaining("an owner that has gone") },
  ]);
});

test.each([
  [TASK, "the owner is unknown"],
  [`/my-loop ${TASK}`, "the plugin is unknown"],
])("after the prompt %j, both findings say that %s", (prompt, reason) => {
  const { history } = guarded(prompt);
  const told = [{ status: "open", summary: expect.stringContaining(`does nothing here, because ${reason}`) }];
  expect(history.findings(loopUnscoped)).toMatchObject(told);

  history.session().prompt("hello").blocked(TASK);
  expect(history.findings(loopHijack)).toMatchObject(told);
});

test("a hijack from before the guard was installed does not speak of it", () => {
  const history = createHistory();
  history.session().prompt(TASK);
  history.loop(TASK);
  history.session().prompt("hello").blocked(TASK);
  install(history, { guard: true });
  expect(history.findings(loopHijack)).toMatchObject([{ summary: expect.not.stringContaining("guard") }]);
});

test("a loop in a client that is too old for the tap stays an alarm", () => {
  const { history } = guarded(START, { clientVersion: "2.1.100" });
  expect(history.findings(loopUnscoped)).toMatchObject([
    { status: "open", summary: expect.stringContaining("or later, and this is 2.1.100") },
  ]);
});

import { expect, test } from "vitest";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { hooksOn, install } from "@/lib/findings/testing/fixtures";
import { CONFIG, createHistory, PROJECT } from "@/lib/findings/testing/history";
import { recordingStopped } from "./recording-stopped";

test("hooks that were dropped from the settings, until they are installed again", () => {
  const history = createHistory();
  install(history);
  history.settings({ model: "opus" }, { source: "user", installed: ["Stop"] });
  expect(history.findings(recordingStopped)).toMatchObject([
    {
      status: "open",
      summary: expect.stringMatching(/rewritten without hookscope's hooks/),
      fixes: [{ action: "install" }],
    },
  ]);
  install(history);
  expect(history.findings(recordingStopped)).toMatchObject([{ status: "resolved", fixes: [] }]);
});

test("a project that switches all hooks off", () => {
  const history = createHistory();
  install(history);
  history.settings({ disableAllHooks: true });
  expect(history.findings(recordingStopped)).toMatchObject([
    { status: "open", project: PROJECT, summary: expect.stringMatching(/sets "disableAllHooks"/) },
  ]);
});

test("our hooks in a checkout were never installed, so nothing has stopped", () => {
  const history = createHistory();
  history.settings({ ...hooksOn("Stop", { command: ownCommand("Stop") }), disableAllHooks: true });
  expect(history.findings()).toEqual([]);
});

const SILENCE = { file: `${CONFIG}/settings.json`, evidence: "launch" };

test("a session in which none of our hooks fires, until a later one is heard", () => {
  const history = createHistory();
  install(history);
  const earlier = history.session();
  history.session().event("recording.silence", SILENCE);
  earlier.prompt("It has its hooks from before");
  expect(history.findings()).toMatchObject([
    { kind: "recording-stopped", status: "open", summary: expect.stringMatching(/sent nothing/) },
  ]);
  history.session();
  expect(history.findings()).toMatchObject([{ status: "resolved", fixes: [] }]);
});

test("a silence whose cause turns out to be known is not a second finding", () => {
  const history = createHistory();
  install(history);
  history.session().event("recording.silence", SILENCE);
  history.settings({ disableAllHooks: true });
  expect(history.findings()).toMatchObject([{ summary: expect.stringMatching(/sets "disableAllHooks"/) }]);
});

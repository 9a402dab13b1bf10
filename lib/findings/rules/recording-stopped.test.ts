import { expect, test } from "vitest";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { hooksOn, install } from "@/lib/findings/testing/fixtures";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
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

import { expect, test } from "vitest";
import { hooksOn } from "@/lib/findings/testing/fixtures";
import { createHistory } from "@/lib/findings/testing/history";
import { contextCut } from "./context-cut";

const command = "./brief.sh";
const printing = (event, chars) => ({ event, command, exitCode: 0, stdout: "x".repeat(chars) });

function withHookOn(event) {
  const history = createHistory();
  history.settings(hooksOn(event, { command }));
  return history;
}

test("a start's context over the limit is found, until a later start is not cut", () => {
  const history = withHookOn("SessionStart");
  history.session().hookRun(printing("SessionStart", 10_000)).prompt("Go").stop();
  expect(history.findings(contextCut)).toEqual([]);

  history.session().hookRun(printing("SessionStart", 18_000)).prompt("Go").stop().prompt("More").stop();
  const next = history.session();
  expect(history.findings(contextCut)).toMatchObject([
    { status: "open", hook: command, summary: expect.stringMatching(/`brief` gave 18,000.*10,000.*preview/) },
  ]);
  next.prompt("Go").stop();
  expect(history.findings(contextCut)).toMatchObject([{ status: "resolved" }]);
});

test("at a prompt, silence resolves nothing, and a text that fits does", () => {
  const history = withHookOn("UserPromptSubmit");
  const session = history.session().prompt("Go").hookRun(printing("UserPromptSubmit", 12_000)).stop();
  session.prompt("Thanks").stop();
  expect(history.findings(contextCut)).toMatchObject([{ status: "open" }]);
  session.prompt("Go").hookRun(printing("UserPromptSubmit", 900)).stop();
  expect(history.findings(contextCut)).toMatchObject([{ status: "resolved" }]);
});

test("output that never goes to the model is not cut", () => {
  const history = withHookOn("PostToolUse");
  history.session().prompt("Go").bash("ls").hookRun(printing("PostToolUse", 18_000));
  expect(history.findings(contextCut)).toEqual([]);
});

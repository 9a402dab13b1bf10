import { expect, test } from "vitest";
import { hooksOn } from "@/lib/findings/testing/fixtures";
import { createHistory } from "@/lib/findings/testing/history";
import { contextFlood } from "./context-flood";

const command = "./rules.sh";
const RULES = "x".repeat(8000);

/** A session in which the hook answers each prompt with the next of these. */
function converse(history, texts, event = "UserPromptSubmit") {
  const session = history.session();
  for (const stdout of texts) session.prompt("Go").hookRun({ event, command, exitCode: 0, stdout }).stop();
}

function withHook() {
  const history = createHistory();
  history.settings(hooksOn("UserPromptSubmit", { command }));
  return history;
}

test("copies that differ only in a number are counted, until a session gets the text once", () => {
  const history = withHook();
  converse(
    history,
    Array.from({ length: 6 }, (_, nth) => `${nth}${RULES}`),
  );
  converse(history, [RULES]);
  expect(history.findings(contextFlood)).toMatchObject([
    {
      status: "open",
      count: 6,
      summary: expect.stringMatching(/`rules`.*8,001 characters.*6 copies, 48 KB/),
    },
  ]);
  converse(history, [RULES, RULES, RULES]);
  expect(history.findings(contextFlood)).toMatchObject([{ status: "open" }]);
  converse(history, [RULES, "", ""]);
  expect(history.findings(contextFlood)).toMatchObject([{ status: "resolved" }]);
});

test("it is resolved when the hook is taken out", () => {
  const history = withHook();
  converse(history, Array(6).fill(RULES));
  history.settings({});
  expect(history.findings(contextFlood)).toMatchObject([{ status: "resolved" }]);
});

test.each([
  ["a short reminder", Array(120).fill("x".repeat(200)), "UserPromptSubmit"],
  ["another text each time", [..."abcdef"].map((letter) => letter.repeat(8000)), "UserPromptSubmit"],
  ["a text after each compaction", Array(6).fill(RULES), "SessionStart"],
])("%s raises nothing", (_, texts, event) => {
  const history = withHook();
  converse(history, texts, event);
  expect(history.findings(contextFlood)).toEqual([]);
});

import { expect, test } from "vitest";
import { parseLoopArguments } from "./run-slash-command";

test.each([
  [" fix it ", { prompt: "fix it" }],
  ["fix it --max-iterations=3", { prompt: "fix it", maxIterations: 3 }],
  [
    `--completion-promise 'ALL DONE' "fix it" --max-iterations 3`,
    { prompt: "fix it", maxIterations: 3, completionPromise: "ALL DONE" },
  ],
  ["document --max-iterations=3 well", { prompt: "document --max-iterations=3 well" }],
  [`"a" isn't "b"\n--completion-promise=OK`, { prompt: `"a" isn't "b"`, completionPromise: "OK" }],
])("reads %j", (text, request) => expect(parseLoopArguments(text)).toEqual(request));

test("refuses a limit that is no whole number", () =>
  expect(() => parseLoopArguments("fix it --max-iterations ten")).toThrow('not "ten"'));

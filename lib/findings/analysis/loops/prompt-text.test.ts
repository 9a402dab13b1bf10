import { expect, test } from "vitest";
import { taskOf } from "./prompt-text";

test.each([
  [`/ralph:loop "Fix Bob's tests" --max-iterations 4 --completion-promise "ALL DONE"`, "Fix Bob's tests"],
  ["/loop --max-iterations=3 port the parser", "port the parser"],
  ["/review 12 --deep", "/review 12"],
  ["/clear", "/clear"],
  ["/tmp/build.log shows an error", "/tmp/build.log shows an error"],
  ["Why does --force fail?", "Why does --force fail?"],
])("%s names a session %s", (prompt, title) => expect(taskOf(prompt)).toBe(title));

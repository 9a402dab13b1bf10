import { expect, test } from "vitest";
import { parseStateFile } from "@/lib/claude/loops/state-files";
import { planPutBack } from "./put-back-plan";

const loop = (round, { limit = 9, prompt = "Migrate the API", counter = "round" } = {}) =>
  `---\n${counter}: ${round}\nmax_rounds: ${limit}\npromise: DONE\n---\n${prompt}\n`;
const other = (round) => loop(round, { prompt: "Translate the guides" });
const left = (turns) => loop(turns, { counter: "turns_left" });
const GONE = undefined;
const quoting = { stdout: '{"decision":"block","reason":"Translate the guides"}' };
const silent = { stdout: "" };

/** The versions are a second apart, and the hook ends with the last. The result is the text that is written. */
function plan(
  texts,
  { stdout = '{"decision":"block"}', stderr = "", exitCode = 0, apart = 1000, ...run } = {},
) {
  const versions = texts.map((text, index) => ({
    at: index * apart,
    bytes: text === GONE ? undefined : Buffer.from(text),
    file: text ? parseStateFile("/p/.claude/grind.local.md", text, new Date(0)) : undefined,
  }));
  const planned = planPutBack({
    versions,
    output: { stdout, stderr, exitCode },
    endedAt: versions.at(-1).at,
    watchedFrom: 0,
    lastMessage: "",
    wasCancelled: false,
    ...run,
  });
  return planned.action === "restore" ? planned.version.bytes?.toString() : planned.action;
}

test.each([
  ["a step", [loop(1), loop(2)], {}, loop(1)],
  ["a step down", [left(4), left(3)], {}, left(4)],
  ["a step written in place", [loop(1), "", loop(2)], { apart: 5 }, loop(1)],
  ["a step by a hook that was killed", [loop(1), loop(2)], { ...silent, exitCode: 143 }, loop(1)],
  ["a rewrite that was killed", [loop(1), ""], { ...silent, exitCode: 137 }, loop(1)],
  ["the end at the limit", [loop(9), GONE], silent, loop(9)],
  ["a last step and the end", [left(1), left(0), GONE], silent, left(1)],
  ["the end on a promise", [loop(2), GONE], { ...silent, lastMessage: "<promise>DONE</promise>" }, loop(2)],
  [
    "an end that the hook tells of",
    [loop(2), GONE],
    { ...silent, stderr: "Ralph loop is stopping." },
    loop(2),
  ],
  ["a step of a new loop", [loop(5), other(1), other(2)], {}, other(1)],
  ["a step of a new loop that was first seen after it", [loop(5), other(2)], quoting, other(1)],
  [
    "a step down of such a loop",
    [other(5), left(3)],
    { stdout: '{"decision":"block","reason":"Migrate the API"}' },
    left(4),
  ],
  ["a step over a new loop", [loop(5), other(1), loop(6)], {}, other(1)],
  [
    "a step after an edit",
    [loop(5), loop(5, { limit: 20 }), loop(6, { limit: 20 })],
    {},
    loop(5, { limit: 20 }),
  ],
  ["a step after that of an unguarded owner", [loop(1), loop(2), loop(3)], {}, loop(2)],
  ["a step over a cancel", [loop(5), GONE, loop(6)], {}, GONE],
])("%s is undone", (_, versions, run, written) => expect(plan(versions, run)).toBe(written));

test.each([
  ["no change", [loop(1)], {}],
  ["a new loop", [loop(5), other(1)], {}],
  ["a new loop that the block quotes, and that has not moved", [loop(5), other(1)], quoting],
  ["the same loop begun anew", [loop(5), loop(1)], {}],
  ["a new loop after the hook's step", [loop(5), loop(6), other(1)], {}],
  ["an edit", [loop(5), loop(5, { limit: 20 })], {}],
  ["a step that came with no answer", [loop(1), loop(2)], silent],
  ["a cancel in the log, at the limit", [loop(9), GONE], { ...silent, wasCancelled: true }],
  ["a removal long before the hook ended", [loop(2), GONE], { ...silent, endedAt: 3000 }],
])("%s is left", (_, versions, run) => expect(plan(versions, run)).toBe("leave"));

test.each([
  ["an end for no known reason", [loop(2), GONE], silent],
  [
    "an end of which the hook only says that there is no loop",
    [loop(2), GONE],
    { stdout: "No active loop, stopping" },
  ],
  ["an end at the limit long before the hook's", [loop(9), GONE], { ...silent, endedAt: 3000 }],
  ["a new loop that was first seen a step on, and that the block does not quote", [loop(5), other(2)], {}],
])("%s is left, in doubt", (_, versions, run) => expect(plan(versions, run)).toBe("unsure"));

import { expect, test } from "vitest";
import { blanksOf, withOwnHooks, withoutOwnHooks } from "./edit";
import { canBePrefix, usersPrefix, withoutTap, withTap } from "./shell-prefix";

const file = "settings.json";
const tap = "/home é/.claude/hookscope/tap.sh";

const texts = [
  null,
  "",
  "{ }",
  '{"env":{ }}',
  '{"hooks":{},"env":{}}',
  '\uFEFF{\r\n\t"env": {\r\n\t\t"A": "1"\r\n\t},\r\n\t"model": "opus"\r\n}\r\n',
  '{ "env": { "CLAUDE_CODE_SHELL_PREFIX": "\\/bin\\/l\\u00f6g", "B": "2" } }',
  '{\n  "env": {\n    "CLAUDE_CODE_SHELL_PREFIX": ""\n  }\n}',
];

test.each(texts.flatMap((text) => [undefined, "/from/elsewhere"].map((shadowed) => [text, shadowed])))(
  "%j, over the prefix %s, comes back byte for byte",
  (text, shadowed) => {
    const blanks = blanksOf({ file, text });
    const hooked = withOwnHooks({ file, text }, ["Stop"], blanks);
    const tapped = withTap({ file, text: hooked }, tap, shadowed, blanks);

    const envOf = (json) => JSON.parse(json?.trim() || "{}").env ?? {};
    expect(envOf(tapped).CLAUDE_CODE_SHELL_PREFIX).toBe(tap);
    expect(envOf(tapped).HOOKSCOPE_EARLIER_PREFIX).toBe(envOf(text).CLAUDE_CODE_SHELL_PREFIX ?? shadowed);
    expect(withTap({ file, text: tapped }, tap, "/another", blanks)).toBe(tapped);
    expect(withoutTap({ file, text: tapped }, blanks)).toBe(hooked);
    expect(withoutOwnHooks({ file, text: hooked }, blanks)).toBe(text);
  },
);

test("a prefix that the user has put in the tap's place stays", () => {
  const text = '{"env":{"CLAUDE_CODE_SHELL_PREFIX":"/new","HOOKSCOPE_EARLIER_PREFIX":"/old"}}';
  expect(withoutTap({ file, text }, {})).toBe('{"env":{"CLAUDE_CODE_SHELL_PREFIX":"/new"}}');
});

test("the user's prefix is never the tap itself", () => {
  const tapped = { CLAUDE_CODE_SHELL_PREFIX: tap };
  expect(usersPrefix([{}, tapped, { CLAUDE_CODE_SHELL_PREFIX: "/hidden" }])).toBeUndefined();
  expect(usersPrefix([{ ...tapped, HOOKSCOPE_EARLIER_PREFIX: "/mine" }])).toBe("/mine");
});

test("a prefix can have spaces, but no quote or option", () => {
  expect([tap, "/o'brien/tap.sh", "/a - b/tap.sh"].map(canBePrefix)).toEqual([true, false, false]);
});

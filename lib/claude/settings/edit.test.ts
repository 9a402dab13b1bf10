import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { blanksOf, withOwnHooks, withoutOwnHooks } from "./edit";
import { isOwnHook, ownCommand } from "./own-entries";

const file = "/home/settings.json";
const events = ["Stop", "PreToolUse", "SessionStart"];

const add = (text, names = events) => withOwnHooks({ file, text }, names, blanksOf({ file, text }));
const remove = (text, original = text) => withoutOwnHooks({ file, text }, blanksOf({ file, text: original }));
const parse = (text) => JSON.parse(text.replace(/^\uFEFF/, ""));
const hook = (command) => ({ type: "command", command });
const ours = (event) => ({ hooks: [hook(ownCommand(event))] });
const beforeTask = { matcher: "TaskCreate", ...ours("PreTaskCreate") };
const groupsOf = (event) => (event === "PreToolUse" ? [ours(event), beforeTask] : [ours(event)]);
const theirs = { matcher: "Bash", hooks: [hook("./lint.sh")] };

describe("adding our hooks and removing them gives back the same bytes", () => {
  test.each([
    ["no file", null],
    ["an empty file", ""],
    ["a blank file", "\uFEFF\r\n"],
    ["an empty object", "{}"],
    ["a spread empty object", "{\n\n}\n"],
    ["empty hooks", '{\n  "hooks": {},\n  "model": "opus"\n}\n'],
    ["an empty event", '{"hooks":{"Stop":[ ],"Notification":[]}}'],
    ["an empty group", '{"hooks":{"Stop":[{"hooks":[]}]}}'],
    ["numbers and escapes that JSON.stringify would respell", '{"a":1.0,"2":1e3,"1":"\\u00e9\\/"}'],
    ["a repeated key", '{"hooks":{"Stop":[]},"hooks":{"Notification":[]}}'],
  ])("%s", (_, original) => {
    const installed = add(original);
    for (const event of events)
      expect(parse(installed).hooks[event]).toEqual(expect.arrayContaining(groupsOf(event)));
    expect(remove(installed, original)).toBe(original);
  });

  test("any settings in any layout", () => {
    const groups = fc.array(fc.constantFrom(theirs, { hooks: [hook("a"), hook("b")] }), { maxLength: 2 });
    const hooks = fc.dictionary(fc.constantFrom(...events, "Notification"), groups);
    const settings = fc.record({ env: fc.jsonValue(), hooks, model: fc.string() }, { requiredKeys: [] });
    const layout = fc.record({
      bom: fc.constantFrom("", "\uFEFF"),
      indent: fc.constantFrom("", "  ", "    ", "\t"),
      eol: fc.constantFrom("\n", "\r\n"),
      end: fc.constantFrom("", "\n", "\n\n"),
    });
    fc.assert(
      fc.property(settings, layout, (value, { bom, indent, eol, end }) => {
        const original = bom + (JSON.stringify(value, null, indent) + end).replaceAll("\n", eol);
        const installed = add(original);

        const expected = parse(original);
        expected.hooks ??= {};
        for (const event of events)
          expected.hooks[event] = [...(expected.hooks[event] ?? []), ...groupsOf(event)];
        expect(parse(installed)).toEqual(expected);
        expect(add(installed)).toBe(installed);
        expect(remove(installed, original)).toBe(original);
      }),
    );
  });
});

test("what is added follows the file's indentation and line ends", () => {
  const layOut = (value) => `${JSON.stringify(value, null, "\t")}\n`.replaceAll("\n", "\r\n");
  expect(add(layOut({ hooks: { Stop: [theirs] }, model: "opus" }), ["Stop", "Setup"])).toBe(
    layOut({ hooks: { Stop: [theirs, ours("Stop")], Setup: [ours("Setup")] }, model: "opus" }),
  );
});

test("what the user added since stays, in our own group too", () => {
  const settings = parse(add(null));
  settings.hooks.Stop[0].hooks.push(hook("say done"));
  settings.hooks.PreToolUse.push(theirs);
  settings.model = "opus";
  expect(parse(remove(JSON.stringify(settings, null, 2), null))).toEqual({
    hooks: { Stop: [{ hooks: [hook("say done")] }], PreToolUse: [theirs] },
    model: "opus",
  });
});

test("hooks that are outdated, doubled, narrowed or no longer wanted give way to today's", () => {
  const hooks = {
    Stop: [{ hooks: [hook(`${ownCommand("Stop")} --old`)] }],
    SessionStart: [ours("SessionStart"), ours("SessionStart")],
    PreToolUse: [{ matcher: "Bash", ...ours("PreToolUse") }, ours("PreTaskCreate")],
    StopFailure: [ours("StopFailure")],
  };
  expect(parse(add(JSON.stringify({ hooks }))).hooks).toEqual(
    Object.fromEntries(events.map((event) => [event, groupsOf(event)])),
  );
});

test("settings that have only the recorder gain the entry for TaskCreate, and keep what matches every tool", () => {
  const recorder = { matcher: "*", ...ours("PreToolUse") };
  const text = JSON.stringify({ hooks: { PreToolUse: [recorder, theirs] } });
  expect(parse(add(text)).hooks.PreToolUse).toEqual([recorder, theirs, beforeTask]);
});

test.each([
  ['{\n  // mine\n  "model": "opus"\n}', "a comment at line 2"],
  ['\uFEFF{\r\n  "model": "opus",\r\n}', "a trailing comma at line 2"],
  ["[]", "a top level that is not an object at line 1"],
  ['{\n"hooks": []}', "hooks that is not an object at line 2"],
  ['{"hooks": {\n\n"Stop": {}}}', "hooks.Stop that is not an array at line 3"],
  ['{"hooks": {"Stop": [\n{"matcher": {}}]}}', "hooks.Stop.0.matcher that is not a string at line 2"],
])("refuses %j", (text, fault) => {
  expect(() => add(text)).toThrow(`${file} has ${fault}`);
});

test("a user's hook that calls hookscope is not ours", () => {
  expect(isOwnHook(ownCommand("Stop"))).toBe(true);
  expect(isOwnHook("~/.claude/hookscope/hookscope emit built")).toBe(false);
});

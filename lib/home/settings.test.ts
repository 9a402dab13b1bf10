import { mkdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { homePaths } from "./paths";
import { readSettings, updateSettings } from "./settings";

function homeWith(content?) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const home = homePaths(sandbox.env);
  if (content !== undefined) sandbox.write(home.settings, content);
  return home;
}

test.each([
  [undefined, true],
  ["{}", true],
  ['{"autoReap":false}', false],
  ['\uFEFF\r\n{\r\n\t"autoReap": false\r\n}\r\n\r\n', false],
])("%j is read", (content, autoReap) => {
  expect(readSettings(homeWith(content))).toEqual({ settings: expect.objectContaining({ autoReap }) });
});

test.each([
  ['{\r\n  "autoReap": false,\r\n}', "a trailing comma at line 2, column 20"],
  ['{\n  "autoReap": "no"\n}', '"autoReap" (expected boolean, received string) at line 2, column 3'],
  ['{\n\n  "autoreap": false\n}', 'the unknown setting "autoreap" at line 3, column 3'],
  ["[]", "expected object"],
  ["", "empty input"],
  [Buffer.from('\uFEFF{"autoReap":false}', "utf16le"), "at line 1"],
])("the damaged %j is named, turns the reaper off, and is not written over", (content, fault) => {
  const home = homeWith(content);
  expect(readSettings(home)).toMatchObject({
    settings: { autoReap: false },
    fault: expect.stringContaining(fault),
  });
  expect(() => updateSettings(home, () => ({ autoReap: true }))).toThrow(fault);
  expect(readFileSync(home.settings)).toEqual(Buffer.from(content));
});

test("a file that cannot be read turns the reaper off", () => {
  const home = homeWith();
  mkdirSync(home.settings, { recursive: true });
  expect(readSettings(home)).toMatchObject({ settings: { autoReap: false }, fault: expect.any(String) });
});

test.each([
  [undefined, '{\n  "autoReap": false\n}\n'],
  ['{\r\n\t"autoReap": true\r\n}', '{\r\n\t"autoReap": false\r\n}'],
])("an update of %j keeps the layout", (before, after) => {
  const home = homeWith(before);
  expect(updateSettings(home, ({ autoReap }) => ({ autoReap: !autoReap })).autoReap).toBe(false);
  expect(readFileSync(home.settings, "utf8")).toBe(after);
});

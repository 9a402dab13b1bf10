import { expect, test } from "vitest";
import { mentionsIn, namesOf, withNames } from "./names";

const [a, b] = ["838c0289", "575d6c62"];
const session = (id, title) => ({ id: `${id}-0000-4000-8000-000000000000`, title });
const names = namesOf([session(a, "Fix the typo"), session(b, "Pay $& later")]);

test.each([
  [`Free ${a}, keep ${b} running`, "Free “Fix the typo”, keep “Pay $& later” running"],
  [`${a} ended ${b}'s loop.`, "“Fix the typo” ended “Pay $& later”'s loop."],
  [`"x" of ${a} gave way to "y" (${b}).`, '"x" of “Fix the typo” gave way to "y" (“Pay $& later”).'],
  [`"say "go on…" in ${a}`, '"say "go on…" in “Fix the typo”'],
  ["Loop 0123abcd has ended.", "Loop 0123abcd has ended."],
])("%s", (text, expected) => {
  expect(withNames(text, names)).toBe(expected);
});

test.each([
  `Run \`hookscope release ${a}\`.`,
  `hookscope reap --session ${a}`,
  `It said "locked by ${a} for now".`,
  `It said "the file "db.ts" is ${a}'s".`,
  `It said "it has "a lock of ${a} on…".`,
  `It holds “the lock of ${a} now”.`,
  `/tmp/${a} ${a}/log ${a}.json ID=${a} ${a}-0000`,
  `“Twin” (${a})`,
])("%s stays as it is", (text) => {
  expect([withNames(text, names), mentionsIn(text)]).toEqual([text, []]);
});

test.each([
  ["Migrate the orders API to the v2 schema", "“Migrate the orders API to the…”"],
  ["🙂".repeat(40), `“${"🙂".repeat(30)}…”`],
  ["Fix\n\u001b[2J\u202e “it”", "“Fix [2J 'it'”"],
  [" \n", undefined],
  [null, undefined],
])("the title %j", (title, name) => {
  expect(namesOf([session(a, title)])[a]).toBe(name);
});

test("sessions whose names would be the same keep their ids", () => {
  const twins = [a, b].map((id) => session(id, `Migrate the orders API to the v2 schema, part ${id}`));
  const [first, second] = [a, b].map((id) => `“Migrate the orders API to the…” (${id})`);
  expect(namesOf(twins)).toEqual({ [a]: first, [b]: second });
  expect(namesOf([twins[0]], twins)).toEqual({ [a]: first });
});

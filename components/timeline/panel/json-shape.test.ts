import { expect, test } from "vitest";
import { abridged, openAtFirst } from "./json-shape";

const leavesOf = (value) => (typeof value === "object" ? Object.values(value).flatMap(leavesOf) : [value]);

test("small data is shown as it is, and all open", () => {
  const data = JSON.parse('{"a":[1,null,{"b":"c"}],"__proto__":{"":false}}');
  const shown = abridged(data);
  expect(JSON.stringify(shown)).toBe(JSON.stringify(data));
  expect(openAtFirst(shown).size).toBe(4);
});

test("a long list keeps every item in ranges, of which few start open", () => {
  const list = Array.from({ length: 25_000 }, (_, index) => index);
  const shown = abridged(list);
  expect(Object.keys(shown)).toEqual(["0 … 9999", "10000 … 19999", "20000 … 24999"]);
  expect(shown["10000 … 19999"]["10100 … 10199"][10_150]).toBe(10_150);
  expect(leavesOf(shown)).toEqual(list);
  expect([...openAtFirst(shown)].flatMap(Object.keys).length).toBeLessThanOrEqual(200);
});

test("a long text says how much of it is left out", () => {
  expect(abridged(["x".repeat(3000)])).toEqual([`${"x".repeat(1000)}… (2,000 more characters)`]);
});

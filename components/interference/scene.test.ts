import fc from "fast-check";
import { expect, test } from "vitest";
import { axisOf } from "./axis";
import { spread } from "./geometry";
import { composeScene } from "./scene";

test("the axis keeps any moments in order and inside the drawing", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(1e9), { minLength: 1, maxLength: 40 }), (moments) => {
      const xs = moments.toSorted((a, b) => a - b).map(axisOf(moments, 30_000).xOf);
      expect([0, ...xs, 1]).toEqual([0, ...xs, 1].sort((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

test("an hour's pause leaves a two-second burst its room", () => {
  const { xOf, folds } = axisOf([0, 2000, 3_602_000, 3_604_000], 30_000);
  expect(xOf(2000) - xOf(0)).toBeGreaterThan(0.4);
  expect(folds).toMatchObject([{ ms: 3_600_000 }]);
});

test("pins make room for each other, at the right edge too", () => {
  expect(spread([0.25, 0.25, 1, 1], 0.125)).toEqual([0.25, 0.375, 0.875, 1]);
});

/** An event's id is its time. */
const draw = (chosen, ...others) =>
  composeScene({
    chosen,
    others,
    sessions: () => [],
    timeOf: (id) => id,
    marksOf: () => ({ times: [], stepMs: 1 }),
  });

const finding = (sessionIds, at, name?) => ({
  sessionIds,
  firstAt: new Date(at),
  lastAt: new Date(at),
  story: [{ text: "It happened.", sessionId: sessionIds.at(-1), eventId: at }],
  link: name && {
    cause: { sessionId: sessionIds[0], eventId: at - 1 },
    effect: { sessionId: sessionIds[1], eventId: at },
    through: { kind: "source file", name },
  },
});

test("a finding with no link has its lane and its steps, and no arrow", () => {
  expect(draw(finding(["a"], 10))).toMatchObject({
    rows: [{ sessionId: "a" }],
    pins: [{ row: 0 }],
    arrows: [],
  });
});

test("findings of the same time keep their rows whichever is chosen, and another day's is left out", () => {
  const [first, second] = [finding(["a", "b"], 10, "x.ts"), finding(["b", "c"], 20, "y.ts")];
  const keys = ({ rows }) => rows.map((row) => row.sessionId ?? row.thing.name);
  expect(keys(draw(first, second, finding(["d", "e"], 1e8, "z.ts")))).toEqual([
    "a",
    "x.ts",
    "b",
    "y.ts",
    "c",
  ]);
  expect(keys(draw(second, first))).toEqual(["a", "x.ts", "b", "y.ts", "c"]);
});

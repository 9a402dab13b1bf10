import fc from "fast-check";
import { expect, test } from "vitest";
import { literal } from "./literal";

const moves = new Map([
  ["/home/a (1)", "world.home"],
  ["/home/a (1)/shop", "world.project"],
]);

const evaluate = (code, world) => new Function("world", `return (${code});`)(world);

test("any recorded value comes back from its code as it was", () => {
  const pieces = ["`", "$", "{", "}", "\\", '"', "\n", "\u2028", "\u202e", " ", "__proto__", ...moves.keys()];
  const text = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
  const unmoved = { home: "/home/a (1)", project: "/home/a (1)/shop" };
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(text, text)), (value) => {
      expect(JSON.stringify(evaluate(literal(value, moves), unmoved))).toBe(JSON.stringify(value));
    }),
  );
});

test("a path moves with the nearest of the folders that hold it", () => {
  const code = literal("cp /home/a (1)/shop/x /home/a (1)/shop-2 /mnt/home/a (1)", moves);
  expect(evaluate(code, { home: "/H", project: "/P" })).toBe("cp /P/x /H/shop-2 /mnt/home/a (1)");
});

import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { findingKinds } from "./catalog";

test("the catalog has the rule of every file in rules/, which is named after its kind", () => {
  const files = readdirSync(new URL("rules", import.meta.url)).filter((file) => !file.endsWith(".test.ts"));
  expect(findingKinds.map((kind) => `${kind}.ts`).sort()).toEqual(files.sort());
});

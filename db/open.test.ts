import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { openDb } from "./open";

const sandbox = createSandbox();
afterAll(sandbox.remove);

test("a database from a newer version is refused untouched", () => {
  const path = join(sandbox.root, "newer.db");
  const { $client } = openDb(path);
  $client.pragma("user_version = 999");
  $client.close();
  const bytes = readFileSync(path);

  expect(() => openDb(path)).toThrow(/newer hookscope.*Upgrade/);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

test("a damaged database is kept, and the error says what to do", () => {
  const text = "not a database ".repeat(100);
  const path = sandbox.write(join(sandbox.root, "damaged.db"), text);
  expect(() => openDb(path)).toThrow(/damaged.*Move it aside/);
  expect(readFileSync(path, "utf8")).toBe(text);
});

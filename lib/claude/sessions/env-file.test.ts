import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { exportVariable } from "./env-file";

const sandbox = createSandbox();
afterAll(sandbox.remove);

const newFile = () => join(mkdtempSync(join(sandbox.tmp, "env-")), "sessionstart-hook-0.sh");
const valueIn = (file) =>
  execFileSync("/bin/sh", ["-c", '. "$0"; printf %s "$NAME"', file], { env: sandbox.env, encoding: "utf8" });

test("any value reaches the shell as it is, and is written once", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a é'\"`$()\\\n;*") });
  fc.assert(
    fc.property(text, (value) => {
      const file = newFile();
      expect([exportVariable(file, "NAME", value), exportVariable(file, "NAME", value)]).toEqual([
        true,
        false,
      ]);
      expect(valueIn(file)).toBe(value);
    }),
  );
});

test("the latest value wins, also when it was exported before", () => {
  const file = newFile();
  for (const value of ["a", "b", "a"]) exportVariable(file, "NAME", value);
  expect(valueIn(file)).toBe("a");
});

test("an export is not repeated when the client gives the hook another file", () => {
  const file = newFile();
  exportVariable(file, "NAME", "a");
  expect(exportVariable(file.replace("-0.sh", "-1.sh"), "NAME", "a")).toBe(false);
});

test("another hook's unfinished line is not run into", () => {
  const file = sandbox.write(newFile(), "export OTHER=1");
  exportVariable(file, "NAME", "a");
  expect(readFileSync(file, "utf8")).toBe("export OTHER=1\nexport NAME='a'\n");
});

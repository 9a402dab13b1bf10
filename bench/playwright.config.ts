import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig({
  use: tests.use,
  expect: tests.expect,
  testMatch: "*.bench.ts",
  globalSetup: "../e2e/support/setup/global-setup.ts",
  reporter: "./support/reporter.ts",
  workers: 1,
  timeout: 1_800_000,
});

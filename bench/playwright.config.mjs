import config from "../playwright.config";

export default {
  ...config,
  testDir: ".",
  testMatch: "*.spec.mjs",
  globalSetup: undefined,
  workers: 1,
  timeout: 300_000,
};

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A Chromium that this machine already has. Without one, Playwright's own is used. */
export function findChromium() {
  // The headless shell first: the whole browser builds a window for each test, at twice the cost.
  const names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.HOOKSCOPE_TEST_CHROMIUM || candidates.find(existsSync);
}

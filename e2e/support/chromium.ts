import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A Chromium that this machine already has. Without one, Playwright's own is used. */
export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.HOOKSCOPE_TEST_CHROMIUM || candidates.find(existsSync);
}

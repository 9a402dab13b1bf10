import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { CLIENTS, clientProgram } from "@/e2e/support/client/program";
import { findChromium } from "./chromium";
import { RELEASES, releasedProgram } from "./releases";

/** Downloads and builds happen here, where they do not count against a test's time. */
export default function installTools() {
  for (const version of CLIENTS) clientProgram(version);
  for (const commit of RELEASES) releasedProgram(commit);
  if (!findChromium() && !existsSync(chromium.executablePath())) {
    execFileSync("npx", ["playwright", "install", "chromium"], { stdio: "inherit" });
  }
}

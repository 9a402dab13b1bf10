import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium";
import { clientProgram } from "./client";

/** Downloads happen here, where they do not count against a test's time. */
export default function installTools() {
  clientProgram();
  if (!findChromium() && !existsSync(chromium.executablePath())) {
    execFileSync("npx", ["playwright", "install", "chromium"], { stdio: "inherit" });
  }
}

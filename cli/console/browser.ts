import { spawn } from "node:child_process";

/** A machine with no desktop has no opener, and that is no failure: the URL has been printed. */
export function openBrowser(url: string): void {
  const opener = process.platform === "darwin" ? "open" : "xdg-open";
  // Detached, so that Ctrl-C ends the console and not the browser.
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

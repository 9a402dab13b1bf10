import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { readProcess } from "@/lib/claude/processes";
import type { HomePaths } from "@/lib/home/paths";
import { codeOf } from "@/lib/text/refusal";

/** A process's start is known only to about a second. */
const CLOCK_SLACK_MS = 2000;

/** The console that is running on this data folder. One that was killed leaves its file, and its pid to others. */
export function runningConsole(home: HomePaths): { pid: number; port: number } | undefined {
  try {
    const [pid, port] = readFileSync(home.console, "utf8").split(" ").map(Number);
    if (!pid || !port) return undefined;
    const holder = readProcess(pid);
    const wroteIt =
      holder?.args.some((arg) => arg.includes("hookscope")) &&
      holder.startedAt.getTime() <= statSync(home.console).mtimeMs + CLOCK_SLACK_MS;
    return wroteIt ? { pid, port } : undefined;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** Tells hooks and later starts of this console, unless they know of another. Returns the way to take it back. */
export function announceConsole(home: HomePaths, port: number): () => void {
  if (!runningConsole(home)) writeFileSync(home.console, `${process.pid} ${port}\n`, { mode: 0o600 });
  return () => {
    if (runningConsole(home)?.pid === process.pid) rmSync(home.console, { force: true });
  };
}

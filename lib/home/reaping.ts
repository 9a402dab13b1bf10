import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { codeOf } from "@/domain/errors";
import { createHome, type HomePaths } from "./paths";

/*
 * How SessionStart and the background reaper keep out of each other's way, with plain files.
 *
 * The reaper announces the sessions that it is about to reap, and only then reads the spool. A resumed session
 * spools its payload, and only then reads the announcement. So either the reaper sees the resume and leaves the
 * files, or the session sees the reaper, waits for it, and finds them in the trash.
 */

/** A reaper that was called this long ago and has not answered never will. */
const CALL_LAPSES_MS = 60_000;

/** True for the one caller that is to start a reaper. It serves all who call until it answers. */
export function callReaper(home: HomePaths): boolean {
  const calledAt = statSync(home.reaperCall, { throwIfNoEntry: false })?.mtimeMs;
  if (calledAt && Math.abs(Date.now() - calledAt) > CALL_LAPSES_MS) answerCall(home);
  try {
    createHome(home);
    writeFileSync(home.reaperCall, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

export const answerCall = (home: HomePaths) => rmSync(home.reaperCall, { force: true });

export async function whileReaping<Result>(
  home: HomePaths,
  sessionIds: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  writeFileSync(home.reaping, sessionIds.join("\n"));
  try {
    return await work();
  } finally {
    rmSync(home.reaping, { force: true });
  }
}

/** A reaper that was killed leaves its announcement behind. */
export function isBeingReaped(home: HomePaths, sessionId: string): boolean {
  try {
    return readFileSync(home.reaping, "utf8").split("\n").includes(sessionId);
  } catch {
    return false;
  }
}

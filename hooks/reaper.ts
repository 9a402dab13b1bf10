import { spawn, spawnSync } from "node:child_process";
import { join } from "node:path";
import { type HomePaths, homePaths } from "@/lib/home/paths";
import { callReaper, isBeingReaped } from "@/lib/home/reaping";
import { entriesOf, textOf } from "@/lib/platform/files";
import { hookscope } from "./command";
import type { Handler } from "./hook";

/** The session starts without its files rather than not at all. They are still in the trash. */
const UNDO_TIMEOUT_MS = 20_000;

const reaper = (...args: string[]) => hookscope("reaper", ...args);

export const startReaper: Handler = ({ env }) => {
  if (!callReaper(homePaths(env))) return;
  spawn(process.execPath, reaper("run"), { cwd: "/", detached: true, stdio: "ignore" }).unref();
};

export const undoReap: Handler = ({ env, payload, sessionId }) => {
  if (payload.source !== "resume") return;
  const home = homePaths(env);
  // In this order: a reaper that has stopped announcing the session has finished moving its files.
  if (!isBeingReaped(home, sessionId) && !isInTrash(home, sessionId)) return;
  spawnSync(process.execPath, reaper("undo", "--", sessionId), { stdio: "ignore", timeout: UNDO_TIMEOUT_MS });
};

const isInTrash = ({ trash }: HomePaths, sessionId: string) =>
  entriesOf(trash).some(
    ({ name }) => name.endsWith(".json") && textOf(join(trash, name))?.includes(sessionId),
  );

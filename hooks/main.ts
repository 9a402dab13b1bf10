import { readFileSync } from "node:fs";
import { claudePaths } from "@/lib/claude/paths";
import { homePaths } from "@/lib/home/paths";
import { spoolObservation } from "@/lib/home/spool";
import type { Handler, Hook } from "./hook";
import { answerStop, claimAfterCommand, claimFromTranscript } from "./loop";
import { giveNotices } from "./notice";
import { startReaper, undoReap } from "./reaper";
import { exportSession, noteLaunch, noteNesting, noteProcess, setUpFolder } from "./session";
import { makeTasksFolder, snapshotTasks } from "./tasks";

/*
 * Run by record.sh as `hook.cjs EVENT SHELL_PARENT`, with the payload on standard input. A session waits for
 * this, so it imports no zod, Drizzle or SQLite. An event listed here needs a case in record.sh too.
 */
const handlers: Record<string, Handler[]> = {
  PreToolUse: [snapshotTasks],
  Stop: [claimFromTranscript, answerStop],
  PostToolUse: [claimAfterCommand],
  /** No event of the client's: record.sh asks for it at any that shows a message. */
  Notice: [giveNotices],
  Setup: [setUpFolder],
  SessionStart: [
    noteProcess,
    noteLaunch,
    noteNesting,
    undoReap,
    setUpFolder,
    exportSession,
    makeTasksFolder,
    startReaper,
  ],
};

/** One step's failure must cost neither the session nor the other steps. record.sh discards the report. */
function attempt(step: () => void): void {
  try {
    step();
  } catch (error) {
    console.error(error);
  }
}

attempt(() => {
  const { env } = process;
  const [event = "", shellParent] = process.argv.slice(2);
  const payload = JSON.parse(readFileSync(0, "utf8"));
  const sessionId: unknown = payload.session_id;
  if (typeof sessionId !== "string") return;

  const hook: Hook = {
    sessionId,
    payload,
    env,
    claude: claudePaths(env),
    shellParent: Number(shellParent),
    log: (observation) => attempt(() => spoolObservation(homePaths(env), sessionId, observation)),
  };
  for (const handle of handlers[event] ?? []) attempt(() => handle(hook));
});

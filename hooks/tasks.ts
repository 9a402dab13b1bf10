import { mkdirSync } from "node:fs";
import { listOf, snapshotOf } from "@/lib/claude/tasks/lists";
import { homePaths } from "@/lib/home/paths";
import { writeSpoolRecord } from "@/lib/home/spool";
import type { Handler } from "./hook";

/** An old client is about to write over whatever has the next id, and no console may be there to see it first. */
export const snapshotTasks: Handler = ({ claude, env, sessionId, payload }) => {
  const list = listOf(env, sessionId);
  if (!list || payload.tool_name !== "TaskCreate") return;
  writeSpoolRecord(homePaths(env), JSON.stringify(snapshotOf(claude, list)), { type: "tasks" });
};

/** The sandbox opens a folder to `task add` only if it exists, and the client makes this one with its first task. */
export const makeTasksFolder: Handler = ({ claude }) => {
  mkdirSync(claude.tasks, { recursive: true, mode: 0o700 });
};

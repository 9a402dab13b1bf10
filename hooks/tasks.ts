import { listOf, lookAt } from "@/lib/claude/tasks/lists";
import { homePaths } from "@/lib/home/paths";
import { writeSpoolRecord } from "@/lib/home/spool";
import type { Handler } from "./hook";

/** An old client is about to write over whatever has the next id, and no console may be there to see it first. */
export const lookAtTasks: Handler = ({ claude, env, sessionId, payload }) => {
  const list = listOf(env, sessionId);
  if (!list || payload.tool_name !== "TaskCreate") return;
  writeSpoolRecord(homePaths(env), JSON.stringify(lookAt(claude, list)), { type: "tasks" });
};

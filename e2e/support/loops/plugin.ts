import { fileURLToPath } from "node:url";

/** For a session's `plugins`. */
export const loopPlugin = fileURLToPath(new URL("../../fixtures/loop-plugin", import.meta.url));

/** Where the plugin keeps its state, relative to the project. */
export const loopStateFile = ".claude/ralph-loop.local.md";

/** The prompt that starts a loop. A limit of 0 is no limit. */
export const startLoop = (task, maxIterations = 0) =>
  `/loop-plugin:loop ${task} --max-iterations ${maxIterations}`;

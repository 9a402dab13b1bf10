import { linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { codeOf, Refusal } from "@/domain/errors";
import type { Task } from "@/domain/sessions/task";

/** Outlasts the 10 s after which a dead process's lock counts as stale. */
const PATIENCE = { retries: 300, minTimeout: 10, maxTimeout: 50, randomize: true };

/** Runs `work` under the client's own lock on a list. The client waits under 3 s, so `work` waits for nothing. */
export async function withListLock<Result>(folder: string, work: () => Result): Promise<Result> {
  const file = join(folder, ".lock");
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, "", { flag: "a" });
  const release = await lock(file, { retries: PATIENCE }).catch((error: unknown) => {
    if (codeOf(error) !== "ELOCKED") throw error;
    throw new Refusal(`Another process keeps ${folder} locked. No task was written: try again.`);
  });
  try {
    return work();
  } finally {
    await release();
  }
}

/** The file appears whole or not at all. False when the name is taken: unlike a rename, a link replaces nothing. */
export function createTaskFile(path: string, task: Task): boolean {
  const draft = join(path, "..", `.hookscope-${process.pid}.tmp`);
  try {
    // One that a killed writer left behind may be a link to its task.
    rmSync(draft, { force: true });
    writeFileSync(draft, JSON.stringify(task, null, 2));
    linkSync(draft, path);
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

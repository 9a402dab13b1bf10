import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { ClaudePaths } from "@/lib/claude/paths";
import type { Env } from "@/lib/platform/env";
import { entriesOf, statOf } from "@/lib/platform/files";

/** The client's way to make a file name of an id. What comes out cannot lead out of a folder. */
export const fileNameOf = (id: string) => id.replace(/[^\w-]/g, "-");

/** The list that a session with this environment reads and writes. */
export const listOf = (env: Env, sessionId?: string | null): string | undefined =>
  fileNameOf(env.CLAUDE_CODE_TASK_LIST_ID || sessionId || "") || undefined;

export const listFolder = (claude: ClaudePaths, list: string) => join(claude.tasks, fileNameOf(list));

export const taskPath = (claude: ClaudePaths, list: string, id: string) =>
  join(listFolder(claude, list), `${fileNameOf(id)}.json`);

export const allLists = (claude: ClaudePaths): string[] =>
  entriesOf(claude.tasks)
    .map(({ name }) => name)
    .filter((name) => name === fileNameOf(name));

export interface TaskEntry {
  path: string;
  stats: Stats;
}

/** Every file of a list that is meant to be a task, whether or not the client will take it for one. */
export function taskEntries(claude: ClaudePaths, list: string): TaskEntry[] {
  const folder = listFolder(claude, list);
  return entriesOf(folder).flatMap(({ name }) => {
    const path = join(folder, name);
    const stats = name.endsWith(".json") ? statOf(path) : undefined;
    return stats?.isFile() ? { path, stats } : [];
  });
}

/** A list as it stood at one moment. Times are in milliseconds, since a hook sends this as JSON. */
export interface ListSnapshot {
  /** The config dir that has the list. Hooks that are not yet up to date leave it out. */
  config?: string;
  list: string;
  at: number;
  /** `text` is null for a file that is there, but has nothing to tell yet. */
  files: { path: string; modifiedAt: number; text: string | null }[];
}

export function snapshotOf(claude: ClaudePaths, list: string): ListSnapshot {
  const at = Date.now();
  const files = taskEntries(claude, list).map(({ path, stats }) => {
    const text = rawTextOf(path);
    // The client writes in place, so a file is empty for an instant.
    const isMidWrite = statOf(path)?.mtimeMs !== stats.mtimeMs || (text === "" && isLocked(path));
    return { path, modifiedAt: Math.floor(stats.mtimeMs), text: isMidWrite ? null : text };
  });
  return { config: claude.config, list, at, files };
}

/** TaskCreate locks the list, and TaskUpdate the file. */
const isLocked = (path: string) => [join(path, "..", ".lock.lock"), `${path}.lock`].some(statOf);

/** With any BOM, which is enough for the client to skip the file. */
function rawTextOf(path: string): string | null {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return null;
  }
}

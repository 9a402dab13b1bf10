import { basename } from "node:path";
import type { Db } from "@/db/open";
import { listTaskVersions, sessionsOfList } from "@/db/queries/tasks";
import { getSessionPlace } from "@/db/queries/watch";
import { configFolderOf, type TaskVersion } from "@/domain/sessions/task";
import type { ClaudePaths } from "@/lib/claude/paths";
import type { ConfigDirs } from "@/lib/ingest/config-dirs";

/** Two config dirs can each have a list of one name. */
export interface ListPlace {
  claude: ClaudePaths;
  list: string;
}

/** What the log knows of a task list. */
export function taskLists(db: Db, dirs: ConfigDirs) {
  /** Whether a file was in this config dir, under whatever name its writer knew the dir by. */
  function isIn(
    { config }: ClaudePaths,
    { path, sessionId }: Pick<TaskVersion, "path" | "sessionId">,
  ): boolean {
    const named = configFolderOf(path);
    if (named === config) return true;
    if (dirs.isVisible(named)) return dirs.isSame(named, config);
    const session = sessionId === null ? undefined : getSessionPlace(db, sessionId);
    return session !== undefined && dirs.isSame(dirs.of(session).config, config);
  }

  return {
    isIn,

    /** The most recently active first. */
    usersOf: ({ claude, list }: ListPlace) =>
      sessionsOfList(db, list).filter((session) => dirs.isSame(dirs.of(session).config, claude.config)),

    versionsOf: ({ claude, list }: ListPlace) =>
      listTaskVersions(db, { list }).filter((version) => isIn(claude, version)),
  };
}

/** A file has one history, though a link or a mount may give it a second path. */
export const knownPath = (versions: readonly TaskVersion[], path: string): string =>
  versions.findLast((version) => !version.removedAt && basename(version.path) === basename(path))?.path ??
  path;

import { join, relative } from "node:path";
import * as z from "zod";
import { unique } from "@/domain/collections";
import { configDirOfTranscript } from "@/domain/hooks/settings";
import { type ClaudePaths, claudePaths } from "@/lib/claude/paths";
import { readList, writeList } from "@/lib/home/lists";
import type { HomePaths } from "@/lib/home/paths";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";

/** What tells where a session keeps its files. */
export interface SessionPlace {
  id: string;
  transcript: string | null;
}

export type ConfigDirs = ReturnType<typeof configDirsOf>;

/** The same for every name of one folder. Undefined for one that cannot be seen from here. */
function inodeOf(path: string): string | undefined {
  const stats = statOf(path);
  return stats && `${stats.dev}:${stats.ino}`;
}

/**
 * The config dirs that share this data folder. Whichever of them this process runs under, it looks for each
 * thing in the dir that has it, so that "not in mine" never passes for "gone".
 */
export function configDirsOf({ env, home, claude }: { env: Env; home: HomePaths; claude: ClaudePaths }) {
  const listed = () => readList(home.configDirs, z.string());
  const pathsOf = (config: string): ClaudePaths => claudePaths({ ...env, CLAUDE_CONFIG_DIR: config });

  const isSame = (one: string, other: string) =>
    one === other || (inodeOf(one) !== undefined && inodeOf(one) === inodeOf(other));
  const isOwn = (config: string) => isSame(config, claude.config);

  /** Whether our own dir holds something of a session that knows its dir by another name. */
  function hasTraceOf({ id, transcript }: SessionPlace, config: string): boolean {
    const moved = join(claude.config, relative(config, transcript ?? config));
    return [moved, join(claude.tasks, id), join(claude.sessionEnv, id)].some(statOf);
  }

  return {
    listed,
    isOwn,
    isSame,
    pathsOf,
    isVisible: (config: string) => config === claude.config || statOf(config) !== undefined,

    /** Lists our own, and those of these sessions that can be seen from here. */
    remember(sessions: readonly SessionPlace[]): void {
      const named = unique(sessions.flatMap(({ transcript }) => configDirOfTranscript(transcript) ?? []));
      const known = unique(listed());
      const all = unique([...known, claude.config, ...named.filter(statOf)]);
      if (all.length > known.length) writeList(home.configDirs, all);
    },

    withdraw: () =>
      writeList(
        home.configDirs,
        listed().filter((config) => !isOwn(config)),
      ),

    /** Each one that can be seen from here, once, and in the same order for every process. */
    all(): ClaudePaths[] {
      const configs = unique([...listed().filter(statOf), claude.config]).sort();
      return configs
        .filter((config) => configs.find((first) => isSame(first, config)) === config)
        .map(pathsOf);
    },

    /** A dir that cannot be seen is ours at another mount point, unless hookscope has run under it as a dir apart. */
    of(session: SessionPlace): ClaudePaths {
      const config = configDirOfTranscript(session.transcript);
      if (config === undefined || isOwn(config)) return claude;
      const isApart = statOf(config) || (listed().includes(config) && !hasTraceOf(session, config));
      return isApart ? pathsOf(config) : claude;
    },
  };
}

import type { Db } from "@/db/open";
import { type ClaudePaths, claudePaths } from "@/lib/claude/paths";
import { type HomePaths, homePaths } from "@/lib/home/paths";
import type { Env } from "@/lib/platform/env";

/** Where things are: all that an action needs when it does not read the database. */
export interface Places {
  env: Env;
  home: HomePaths;
  claude: ClaudePaths;
}

export const placesOf = (env: Env): Places => ({ env, home: homePaths(env), claude: claudePaths(env) });

export interface Context extends Places {
  db: Db;
  /**
   * Brings the database up to the present: the spool, the transcripts of running sessions, processes and
   * state files. An action calls it before it decides, and after it has logged what it did.
   */
  refresh(): Promise<void>;
}

import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Env } from "@/lib/platform/env";

/** Where hookscope keeps its own data. */
export function homePaths(env: Env) {
  const root = resolve(env.HOOKSCOPE_HOME || join(platformDataFolder(env), "hookscope"));
  return {
    root,
    database: join(root, "hookscope.db"),
    /** Held by whichever process is writing to the log. */
    lock: join(root, "drain.lock"),
    /** Held by whichever process is emptying the spool. */
    spoolLock: join(root, "spool.lock"),
    /** Held by the one background drain that is waiting for its turn. */
    queue: join(root, "queue.lock"),
    /** Held by the background reaper. */
    reaperLock: join(root, "reaper.lock"),
    /** There from when a reaper is started until it sets to work. */
    reaperCall: join(root, "reaper.called"),
    /** The sessions whose files the reaper is moving just now. */
    reaping: join(root, "reaper.sessions"),
    /** Its time is that of the last pruning. */
    pruned: join(root, "pruned"),
    spool: join(root, "spool"),
    /** Touched at the end of each turn, for a console that nobody is watching. */
    turnEnded: join(root, "turn.ended"),
    /** There from when the spool reaches its limit until it is drained. */
    spoolFull: join(root, "spool.full"),
    /** The runs of hooks that the tap has seen, until they are drained. */
    tap: join(root, "tap"),
    /** Which sessions have a notice coming, and which have had one. */
    notices: join(root, "notices"),
    /** How far each backend has been sent the log. */
    forward: join(root, "forward"),
    trash: join(root, "trash"),
    backups: join(root, "backups"),
    token: join(root, "token"),
    settings: join(root, "settings.json"),
    /** The sessions that no database may take in again. */
    forgotten: join(root, "forgotten.jsonl"),
    /** Each `CLAUDE_CONFIG_DIR` that is recorded here. */
    configDirs: join(root, "config-dirs.jsonl"),
    /** What the client has said of each settings file. */
    verdicts: join(root, "verdicts.jsonl"),
    /** `<pid> <port> <start>` of the running console, in a form that `sh` can read without a process. */
    console: join(root, "console.pid"),
  };
}

export type HomePaths = ReturnType<typeof homePaths>;

export function createHome(home: HomePaths): void {
  mkdirSync(home.spool, { recursive: true, mode: 0o700 });
}

function platformDataFolder(env: Env): string {
  const user = env.HOME || homedir();
  if (process.platform === "darwin") return join(user, "Library", "Application Support");
  return env.XDG_DATA_HOME || join(user, ".local", "share");
}

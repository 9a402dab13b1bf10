import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { homePaths } from "@/lib/home/paths";
import type { Env } from "@/lib/platform/env";

const MANAGED =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** Where Claude Code keeps things for the user whose environment this is. */
export function claudePaths(env: Env) {
  const config = resolve(env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude"));
  const systemTemp = process.platform === "darwin" ? undefined : env.TMPDIR;
  const temp = resolve(env.CLAUDE_CODE_TMPDIR || systemTemp || "/tmp");
  const askedSessionFolders = resolve(env.HOOKSCOPE_SESSIONS_DIR || "/tmp/claude-sessions");
  return {
    config,
    /** The settings that an administrator lays down for every user. */
    managed: resolve(env.HOOKSCOPE_MANAGED_DIR || MANAGED),
    transcripts: join(config, "projects"),
    /** One `<pid>.json` for each running client. */
    registry: join(config, "sessions"),
    /** One folder for each list of tasks. */
    tasks: join(config, "tasks"),
    /** A folder of env files for each session. */
    sessionEnv: join(config, "session-env"),
    /** What clients had before tasks: a file for each agent of a session. */
    todos: join(config, "todos"),
    /** A log for each session, and `latest`, a symlink to one. */
    debug: join(config, "debug"),
    /**
     * Each holds `<encoded cwd>/<session>/`. The second is 2.1.17's, which also keeps task output in
     * `<encoded cwd>/tasks/`. That names no session, so it is never reaped.
     */
    temp: [join(temp, `claude-${process.getuid?.()}`), join(temp, "claude")],
    /** hookscope's installed scripts. */
    scripts: join(config, "hookscope"),
    /** Where hookscope keeps what the client has said of each settings file. */
    verdicts: homePaths(env).verdicts,
    /** There while the Bash tool is to get `CLAUDE_SESSION_ID`. */
    sessionIdSwitch: join(config, "hookscope", "session-id.on"),
    /** There while sessions are to get no notices. */
    noticesOffSwitch: join(config, "hookscope", "notices.off"),
    /** One scratch folder for each session. Other tools keep files here too. */
    sessionFolders: forThisUser(askedSessionFolders),
    /** What the installed scripts remember: who gets this folder is decided anew whenever /tmp is emptied. */
    askedSessionFolders,
  };
}

/** The first user to make a folder has it. Each other user gets one beside it, and keeps that while it lasts. */
function forThisUser(folder: string): string {
  const uid = process.getuid?.();
  const beside = `${folder}-${uid}`;
  return ownerOf(beside) === uid || (ownerOf(folder) ?? uid) !== uid ? beside : folder;
}

function ownerOf(path: string): number | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.uid;
  } catch {
    return undefined;
  }
}

export type ClaudePaths = ReturnType<typeof claudePaths>;

/** Whether a session id can be a file name that stays in its folder. */
export const isSafeId = (id: string) => /^[A-Za-z0-9][\w.-]{0,127}$/.test(id);

/** The client's own session ids are UUIDs. */
export const isUuid = (id: string) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id);

import { spawnSync } from "node:child_process";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { isObject, parseJson } from "@/domain/text/json";
import { settingsFile } from "@/lib/claude/settings/edit";
import { callReaper } from "@/lib/home/reaping";
import { statOf } from "@/lib/platform/files";
import { commandsIn, envFileOf, matches, type TranscriptRow } from "./client-files";
import { put, type World } from "./world";

export interface Payload extends Record<string, unknown> {
  session_id: string;
  hook_event_name: string;
  cwd: string;
  tool_input?: Record<string, unknown>;
}

export interface Answer {
  stdout?: string;
  stderr?: string;
  exitCode?: number;
  ms?: number;
  timedOut?: boolean;
  /** Appended to its `CLAUDE_ENV_FILE`. */
  exports?: string;
}

/** Somebody else's hook. It is registered as a real one would be, and a function says what it answers. */
export interface OtherHook {
  event: string;
  matcher?: string;
  command: string;
  timeout?: number;
  /** A plugin's hooks are in no settings file. */
  plugin?: boolean;
  /** The folder of its plugin, if that is installed. */
  pluginRoot?: string;
  answer(payload: Payload, at: Date): Answer;
}

export interface Run extends Answer {
  command: string;
  pluginRoot?: string;
  ms: number;
}

/** hookscope's installed hooks, run as the client runs them. What they log is dated `at`. */
export function runOwnHooks(
  world: World,
  payload: Payload,
  client: { project: string; pid?: number },
  at: Date,
): Run[] {
  const { hook_event_name: event, session_id: sessionId } = payload;
  const spooled = new Set(readdirSync(world.home.spool));
  // A call that is pending keeps the hook from starting a reaper, which could outlive the world.
  if (event === "SessionStart") callReaper(world.home);

  const settings = settingsFile(world.claude, "user", client.project);
  const envFile = envFileOf(world.claude.config, sessionId, event, 0);
  const env = {
    ...world.env,
    CLAUDE_PROJECT_DIR: client.project,
    CLAUDE_CODE_SESSION_ID: sessionId,
    CLAUDE_PID: String(client.pid),
    CLAUDE_ENV_FILE: envFile,
  } as unknown as NodeJS.ProcessEnv;
  const runs = commandsIn([settings], event, payload.tool_name).map((command) => {
    const { stdout } = spawnSync("/bin/sh", ["-c", command], {
      cwd: payload.cwd,
      env,
      input: JSON.stringify(payload),
    });
    return { command, stdout: String(stdout ?? ""), ms: 0 };
  });

  // Once the console is draining, the time is the real one and a file may go at any moment.
  if (Date.now() - at.getTime() < 5000) return runs;
  const added = readdirSync(world.home.spool).filter((name) => !spooled.has(name));
  for (const path of added.map((name) => join(world.home.spool, name))) utimesSync(path, at, at);
  if (envFile && statOf(envFile)) utimesSync(envFile, at, at);
  return runs;
}

export function askOtherHooks(world: World, hooks: readonly OtherHook[], payload: Payload, at: Date): Run[] {
  const { hook_event_name: event, session_id: sessionId } = payload;
  return hooks
    .filter((hook) => hook.event === event && matches(hook.matcher, payload.tool_name))
    .map(({ command, pluginRoot, answer }, nth) => {
      const run = { command, pluginRoot, ms: 40, ...answer(payload, at) };
      const envFile = envFileOf(world.claude.config, sessionId, event, nth + 1);
      if (envFile && run.exports) put(envFile, run.exports, { at, flag: "a" });
      return run;
    });
}

function decisionOf({ stdout = "" }: Run): Record<string, unknown> {
  const { value } = parseJson(stdout);
  return isObject(value) ? value : {};
}

/** Why a hook blocked, if it did. */
export function blockOf(run: Run): string | undefined {
  const { decision, reason } = decisionOf(run);
  return run.exitCode === 2 ? (run.stderr ?? "") : decision === "block" ? String(reason) : undefined;
}

export const halts = (run: Run) => decisionOf(run).continue === false;

/** What the transcript keeps of a hook that did not block: nothing, if it was silent and well. */
export function attachmentRows(run: Run, hookEvent: string, toolUseID: string): TranscriptRow[] {
  const { command, stdout = "", stderr = "", exitCode = 0, ms, timedOut } = run;
  const type = timedOut ? "hook_cancelled" : exitCode ? "hook_non_blocking_error" : stdout && "hook_success";
  if (!type || blockOf(run) !== undefined) return [];
  const result = timedOut ? { timedOut } : { stdout, stderr, exitCode };
  return [
    { type: "attachment", attachment: { type, hookEvent, toolUseID, command, durationMs: ms, ...result } },
  ];
}

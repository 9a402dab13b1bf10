import { existsSync } from "node:fs";
import { exportFromHook } from "@/lib/actions/hooks/export-variable";
import { isSafeId } from "@/lib/claude/paths";
import { hookClient } from "@/lib/claude/sessions/clients";
import { removeNotesOfGoneClients } from "@/lib/claude/sessions/current";
import { makeSessionFolder, writeSetupLog } from "@/lib/claude/sessions/folder";
import { sessionWhoseHookStarted } from "@/lib/claude/sessions/nesting";
import { launchOfClient } from "@/lib/claude/settings/launch";
import { readProcess } from "@/lib/platform/processes";
import type { Handler } from "./hook";
import { markUnguardedHooks } from "./unguarded";

/** A session may be resumed by another process, so this is noted at every start. */
export const noteProcess: Handler = ({ claude, env, shellParent, log }) => {
  const client = hookClient(env, shellParent);
  if (client) log({ kind: "note.process", data: client });
  removeNotesOfGoneClients(claude);
};

/** By the time of an ingest, a `-p` session has gone with its command line, and its plugins may have changed. */
export const noteLaunch: Handler = ({ claude, env, payload, shellParent, log }) => {
  const client =
    payload.source !== "compact" && readProcess(hookClient(env, shellParent)?.pid ?? shellParent);
  if (!client) return;
  const launch = launchOfClient(client, env.CLAUDE_PROJECT_DIR ?? process.cwd(), env);
  log({ kind: "note.launch", data: launch });
  markUnguardedHooks(claude, launch.files);
};

export const noteNesting: Handler = ({ claude, env, payload, shellParent, log }) => {
  if (payload.source === "clear" || payload.source === "compact") return;
  const client = hookClient(env, shellParent);
  const by = client && sessionWhoseHookStarted(claude, client.pid);
  if (by) log({ kind: "session.nested", data: { by } });
};

export const setUpFolder: Handler = ({ claude, sessionId, payload, log }) => {
  const path = makeSessionFolder(claude.sessionFolders, sessionId);
  const setup = {
    trigger: String(payload.trigger ?? payload.source ?? "unknown"),
    cwd: String(payload.cwd ?? process.cwd()),
  };
  if (path && writeSetupLog(path, setup)) log({ kind: "session.setup", data: { path, ...setup } });
};

export const exportSession: Handler = ({ claude, env, sessionId, log }) => {
  if (!isSafeId(sessionId)) return;
  const variables = {
    // Only when asked for: a client that the Bash tool starts hands it on to its hooks, which take it for theirs.
    CLAUDE_SESSION_ID: existsSync(claude.sessionIdSwitch) && sessionId,
    CLAUDE_SESSION_DIR: makeSessionFolder(claude.sessionFolders, sessionId),
  };
  for (const [name, value] of Object.entries(variables)) {
    if (value) exportFromHook(env, name, value, log);
  }
};

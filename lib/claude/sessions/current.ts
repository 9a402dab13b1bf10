import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isObject, parseJson } from "@/domain/text/json";
import { type ClaudePaths, isUuid } from "@/lib/claude/paths";
import type { Env } from "@/lib/platform/env";
import { entriesOf, textOf } from "@/lib/platform/files";
import { withAncestors } from "@/lib/platform/process-tree";
import { environmentOf, readProcess } from "@/lib/platform/processes";
import { runningClients } from "./clients";

/**
 * The session that this process runs in, as a hook or from the Bash tool. A client that another session started
 * hands on that one's variables, and only newer clients replace them. So the nearest client above us decides.
 */
export function currentSession(claude: ClaudePaths, env: Env): string | undefined {
  const client = enclosingClient();
  // The sandbox hides the client, and a process that was sent to the background has lost it.
  if (!client) return namedIn(env) ?? folderIn(env);
  if (env.CLAUDE_PID === String(client)) return namedIn(env);

  const held = sessionHeldBy(claude, client);
  const inherited = environmentOf(client);
  if (!inherited) return held ?? namedIn(env) ?? folderIn(env);
  const own = Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== inherited[name]));
  return namedIn(own) ?? envFileIn(own) ?? held ?? folderIn(own);
}

function enclosingClient(): number | undefined {
  try {
    const clients = new Set(runningClients().map(({ pid }) => pid));
    return withAncestors(process.ppid).find((pid) => clients.has(pid));
  } catch {
    return undefined; // The sandbox of macOS lets no `ps` run.
  }
}

const namedIn = (env: Env) => env.CLAUDE_CODE_SESSION_ID || env.CLAUDE_SESSION_ID || undefined;

const folderIn = (env: Env) => [basename(env.CLAUDE_SESSION_DIR ?? "")].find(isUuid);

/** A hook on SessionStart runs beside ours, which may not have made its note yet. */
const envFileIn = (env: Env) => [basename(dirname(env.CLAUDE_ENV_FILE ?? ""))].find(isUuid);

/** Where record.sh notes the session of each older client, in a file named after its pid. */
const notesFolder = ({ scripts }: ClaudePaths) => join(scripts, "clients");

export const sessionHeldBy = (claude: ClaudePaths, client: number) =>
  notedFor(claude, client) ?? registeredFor(claude, client);

const notedFor = (claude: ClaudePaths, pid: number) =>
  textOf(join(notesFolder(claude), String(pid)))?.trim() || undefined;

function registeredFor({ registry }: ClaudePaths, pid: number): string | undefined {
  const { value } = parseJson(textOf(join(registry, `${pid}.json`)) ?? "");
  return isObject(value) && typeof value.sessionId === "string" ? value.sessionId : undefined;
}

export function removeNotesOfGoneClients(claude: ClaudePaths): void {
  for (const { name } of entriesOf(notesFolder(claude))) {
    if (!readProcess(Number(name))) rmSync(join(notesFolder(claude), name), { force: true });
  }
}

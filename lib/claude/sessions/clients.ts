import type { ProcessIdentity } from "@/domain/sessions/process";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";
import {
  findProcesses,
  isLinux,
  type RunningProcess,
  readProcess,
  thisMachine,
} from "@/lib/platform/processes";

/** This user's running Claude Code clients. */
export const runningClients = (): RunningProcess[] => findProcesses(isClient);

/**
 * The client that is running a hook, given the parent of the hook's shell. That parent is trusted over
 * `CLAUDE_PID`, which a client too old to set it may have inherited from the client that started it.
 */
export function hookClient(env: Env, shellParent: number): ProcessIdentity | undefined {
  const parent = readProcess(shellParent);
  const client =
    (parent && isClient(parent.args)) || !env.CLAUDE_PID ? parent : readProcess(Number(env.CLAUDE_PID));
  return client && { pid: client.pid, start: client.start, ...thisMachine() };
}

const clientProgram = /(^|\/)claude(\.exe)?$|\/claude\/versions\/[^/]+$|\/claude-code\/cli\.js$/;
const interpreter = /(^|\/)(node|bun|sh|bash|dash)$/;

export function isClient(args: string[]): boolean {
  const [program = "", ...rest] = isLinux() ? args : rejoinPaths(args);
  const script = interpreter.test(program) ? rest.find((arg) => !arg.startsWith("-")) : program;
  return clientProgram.test(script ?? "");
}

/** `ps` joins arguments with spaces, which the path of a client, its interpreter or its script may also have. */
export function rejoinPaths(words: string[]): string[] {
  if (!words.some((word) => word.includes("claude"))) return words;
  const [program = "", ...rest] = joinPath(words);
  if (!interpreter.test(program)) return [program, ...rest];
  const script = Math.max(
    0,
    rest.findIndex((word) => !word.startsWith("-")),
  );
  return [program, ...rest.slice(0, script), ...joinPath(rest.slice(script))];
}

/** Joins the first words where they spell such a path. It need not exist: an upgrade removes a running client. */
function joinPath(words: readonly string[]): string[] {
  for (let count = 1; count <= words.length; count++) {
    const path = words.slice(0, count).join(" ");
    if (clientProgram.test(path) || interpreter.test(path)) return [path, ...words.slice(count)];
    if (!path.includes("/") || words[count]?.startsWith("/") || statOf(path)?.isFile()) break;
  }
  return [...words];
}

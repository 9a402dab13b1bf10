import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf } from "@/domain/errors";
import type { OwnObservation } from "@/domain/kinds";
import type { LoopState } from "@/domain/loops/loop";
import type { Env } from "@/lib/platform/env";
import { textOf } from "@/lib/platform/files";
import { locate } from "@/lib/platform/worktree";
import { ownLoopFormat } from "./formats";
import { type LoopFile, readLoopFile } from "./state";

/*
 * The state files of hookscope's own loops. Nothing here takes a lock. A file is only ever created where
 * there is none and rewritten where there is one, so a loop that somebody has removed stays removed.
 */

/** `name` is the owner's session id or, until a session has claimed the loop, the loop's own. */
export const ownLoopPath = (project: string, name: string) =>
  join(
    project,
    ownLoopFormat.path.replace("*", () => name),
  );

const ID_BYTES = 6;

type LoopTerms = Pick<LoopState, "prompt" | "iteration" | "maxIterations" | "completionPromise">;

/** Undefined, with nothing written, when the owner has a loop already. */
export function createOwnLoop(project: string, owner: string | null, terms: LoopTerms, env: Env) {
  const id = randomBytes(ID_BYTES).toString("hex");
  const path = ownLoopPath(project, owner ?? id);
  const lines = [
    "---",
    "active: true",
    `iteration: ${terms.iteration ?? 1}`,
    `session_id: ${owner ?? "null"}`,
    `max_iterations: ${terms.maxIterations ?? 0}`,
    `completion_promise: ${terms.completionPromise === null ? "null" : `"${terms.completionPromise}"`}`,
    `started_at: "${new Date().toISOString()}"`,
    `loop_id: ${id}`,
    "---",
    "",
    terms.prompt,
  ];
  mkdirSync(dirname(path), { recursive: true });
  keepOutOfGit(project, env);
  try {
    writeFileSync(path, `${lines.join("\n")}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (codeOf(error) === "EEXIST") return undefined;
    throw error;
  }
  return readLoopFile(path);
}

/** False for a file so damaged that it has lost its id, and goes by a hash as another plugin's does. */
export const hasOwnId = ({ loopId }: LoopFile) => loopId.length === 2 * ID_BYTES;

/** Rewrites one field in place, with no instant at which the file is empty. False when the file has gone. */
export function setLoopField(path: string, name: "iteration" | "session_id", value: string | number) {
  const line = new RegExp(`^[ \\t]*${name}[ \\t]*:.*`, "m");
  const neverShorter = (old: string) => `${name}: ${value}`.padEnd(Buffer.byteLength(old));
  return unlessMissing(() =>
    writeFileSync(path, readFileSync(path, "utf8").replace(line, neverShorter), { flag: "r+" }),
  );
}

/** Only one of those who race to end a loop gets true, and that one logs the end. */
export const removeOwnLoop = (path: string) => unlessMissing(() => unlinkSync(path));

export function startObservation(
  { startedAt: _, modifiedAt: __, ...state }: LoopFile,
  env: Env,
): OwnObservation {
  return { kind: "loop.start", data: { ...state, worktree: locate(state.folder, env.HOME).worktree } };
}

/** What `loop start` prints for a loop with no session. Nothing else prints it, so it proves who ran that. */
export const claimTicket = (loopId: string) => `Started loop ${loopId} for the session that ran this`;

/** Whether a change was made: false when its file has gone. */
export function unlessMissing(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw error;
  }
}

/** git knows where its own exclude file is, also for a linked work tree or a submodule. */
function keepOutOfGit(project: string, env: Env): void {
  const pattern = `**/${ownLoopFormat.path}`;
  try {
    const answer = execFileSync("git", ["rev-parse", "--git-path", "info/exclude"], {
      cwd: project,
      env: env as NodeJS.ProcessEnv,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
    });
    const file = resolve(project, answer.replace(/\n$/, ""));
    const text = textOf(file) ?? "";
    if (text.split(/\r?\n/).includes(pattern)) return;
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, `${/[^\n]$/.test(text) ? "\n" : ""}${pattern}\n`);
  } catch {
    // No git, no repository, or one that is not ours to write to. The loop runs all the same.
  }
}

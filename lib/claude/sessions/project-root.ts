import { join } from "node:path";
import { isObject, parseJson } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import type { Env } from "@/lib/platform/env";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";
import { foldersUpFrom, locate } from "@/lib/platform/worktree";

/**
 * The folder that a session's hooks get as `CLAUDE_PROJECT_DIR`. The Bash tool has no such variable, and may
 * be anywhere after a `cd`.
 */
export function projectRoot(claude: ClaudePaths, env: Env, sessionId: string | null, cwd: string): string {
  return (
    env.CLAUDE_PROJECT_DIR ||
    (sessionId && (registeredIn(claude, sessionId) ?? setUpIn(claude, sessionId))) ||
    nearestProject(claude, cwd, locate(cwd, env.HOME).worktree)
  );
}

function registeredIn({ registry }: ClaudePaths, sessionId: string): string | undefined {
  for (const { name } of entriesOf(registry).filter(({ name }) => /^\d+\.json$/.test(name))) {
    const { value } = parseJson(textOf(join(registry, name)) ?? "");
    if (isObject(value) && value.sessionId === sessionId && typeof value.cwd === "string") return value.cwd;
  }
}

const setUpIn = ({ sessionFolders }: ClaudePaths, sessionId: string) =>
  /^cwd: (\/.*)$/m.exec(textOf(join(sessionFolders, sessionId, "setup.log")) ?? "")?.[1];

/** The client keeps transcripts for each folder that it was started in, which may lie below git's top. */
function nearestProject({ transcripts }: ClaudePaths, cwd: string, worktree: string): string {
  const top = statOf(join(worktree, ".git")) ? worktree : undefined;
  const hasTranscripts = (folder: string) => statOf(join(transcripts, folder.replace(/[^a-zA-Z0-9]/g, "-")));
  return foldersUpFrom(cwd, top).find(hasTranscripts) ?? worktree;
}

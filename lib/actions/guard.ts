import { historyOf } from "@/db/queries/history";
import { getSession } from "@/db/queries/sessions";
import { mayDrive, pluginHookOf } from "@/lib/claude/plugin-hook";
import { findStateFiles } from "@/lib/claude/state-files";
import { locate } from "@/lib/claude/worktree";
import { preventions } from "@/lib/detect/guard";
import type { Prevention } from "@/lib/events/guard";
import { redact } from "@/lib/ingest/redact";
import { unique } from "@/lib/text/group";
import type { Context } from "./context";

export interface Stopping {
  sessionId: string;
  cwd: string;
  /** Of the Stop hook that is about to run. */
  command: string;
}

/** The hijack that running this hook would be, if it would be one. */
export function foreseeHijack(
  { env, claude, db }: Context,
  { sessionId, cwd, command }: Stopping,
): Prevention | undefined {
  const hook = env.CLAUDE_PLUGIN_ROOT && pluginHookOf(claude, env.CLAUDE_PLUGIN_ROOT, command);
  if (!hook) return undefined;
  const project = env.CLAUDE_PROJECT_DIR || cwd;
  // The prompt is to be found in the log, which has no secrets.
  const files = unique([cwd, project])
    .flatMap(findStateFiles)
    .map((file) => ({ ...file, prompt: redact(file.prompt) }));

  return db.transaction(() => {
    const worktree = getSession(db, sessionId)?.worktree ?? locate(project, env.HOME).worktree;
    const foreseen = preventions(historyOf(db, worktree, new Date()), { sessionId, hook, files });
    return foreseen.find(({ stateFile }) => mayDrive(hook, stateFile));
  });
}

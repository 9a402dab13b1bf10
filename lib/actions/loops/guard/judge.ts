import { historyOf } from "@/db/queries/history";
import { getSession } from "@/db/queries/sessions";
import { unique } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import type { PluginHook, StateFile } from "@/domain/loops/guard";
import { mayDrive } from "@/lib/claude/loops/plugin-hook";
import { findStateFiles } from "@/lib/claude/loops/state-files";
import { type UnscopedLoop, unscopedLoops } from "@/lib/findings/analysis/loops/guard";
import { redact } from "@/lib/ingest/redact";
import { locate } from "@/lib/platform/worktree";
import type { Context } from "@/lib/runtime/context";

export interface Stopping {
  sessionId: string;
  cwd: string;
  hook: PluginHook;
}

export function historyAround({ env, db }: Context, { sessionId, cwd }: Omit<Stopping, "hook">): History {
  const project = env.CLAUDE_PROJECT_DIR || cwd;
  return historyOf(db, getSession(db, sessionId)?.worktree ?? locate(project, env.HOME).worktree, new Date());
}

/** The ownerless loops that a Stop hook drives. `asFound` stand in for files that a running hook may have changed. */
export function loopsDrivenBy(
  context: Context,
  stopping: Stopping,
  asFound: readonly StateFile[] = [],
): UnscopedLoop[] {
  const { sessionId, cwd, hook } = stopping;
  const others = unique([cwd, context.env.CLAUDE_PROJECT_DIR || cwd])
    .flatMap(findStateFiles)
    .filter(({ path }) => !asFound.some((file) => file.path === path));
  // The prompt is to be found in the log, which has no secrets.
  const files = [...asFound, ...others].map((file) => ({ ...file, prompt: redact(file.prompt) }));

  return context.db
    .transaction(() => unscopedLoops(historyAround(context, stopping), { sessionId, hook, files }))
    .filter(({ file }) => mayDrive(hook, file.path));
}

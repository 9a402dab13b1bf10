import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/open";
import { listHookScripts, listSlowOrFaulty } from "@/db/queries/hook-runs";
import { groupBy } from "@/domain/collections";
import { commandOfHook, type HookDefinition, type HookProblem } from "@/domain/hooks/hook";
import { HOOK_MEMORY_MS, type HookScript } from "@/domain/hooks/run";
import { definitionsBehind } from "@/lib/claude/dispatch/match";
import type { ClaudePaths } from "@/lib/claude/paths";
import { type Surroundings, scriptOf } from "@/lib/claude/settings/hook-script";
import { inventoryHooks, lintHook } from "@/lib/claude/settings/inventory";
import type { Batch } from "@/lib/ingest/log";
import { redact } from "@/lib/ingest/redact";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";

const startProblems: HookProblem["code"][] = [
  "script-missing",
  "not-executable",
  "crlf-shebang",
  "unquoted-path",
];

/** Logs each change to the scripts of the hooks that have lately gone wrong. */
export function scanHookScripts(batch: Batch, db: Db, dirs: readonly ClaudePaths[], env: Env): void {
  const troubled = listSlowOrFaulty(db, new Date(Date.now() - HOOK_MEMORY_MS));
  for (const [worktree, inWorktree] of groupBy(troubled, ({ worktree }) => worktree)) {
    const seen = new Map<string, HookScript>();
    for (const [project, ran] of groupBy(inWorktree, ({ project }) => project)) {
      const hooks = dirs.flatMap((claude) => inventoryHooks(claude, project).hooks);
      for (const hook of ran.flatMap((one) => definitionsBehind(one, hooks))) {
        const script = inspectScript(hook, worktree, { project, home: env.HOME });
        const key = hook.event + commandOfHook(hook);
        // Of two plugins with one command, the broken one is the one that failed.
        if (script && !seen.get(key)?.problem) seen.set(key, redact(script));
      }
    }
    const known = listHookScripts(db, worktree);
    for (const data of seen.values()) {
      if (!known.some((script) => isDeepStrictEqual(script, data)))
        batch.found(null, { kind: "note.hook-script", data });
    }
  }
}

function inspectScript(
  hook: HookDefinition,
  worktree: string,
  surroundings: Surroundings,
): HookScript | undefined {
  const path = scriptOf(hook, surroundings)?.path;
  if (path === undefined) return undefined;
  const stats = statOf(path);
  const problem = lintHook(hook, surroundings).find(({ code }) => startProblems.includes(code));
  return {
    worktree,
    event: hook.event,
    hook: commandOfHook(hook),
    path,
    times: stats ? { modified: Math.floor(stats.mtimeMs), changed: Math.floor(stats.ctimeMs) } : null,
    problem: problem ? { summary: problem.summary, fix: problem.fix } : null,
  };
}

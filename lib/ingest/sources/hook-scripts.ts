import { delimiter, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Db } from "@/db/open";
import { openSince } from "@/db/queries/findings";
import { historyOf } from "@/db/queries/history";
import { worktreesWithHooks } from "@/db/queries/hook-runs";
import type { TallyNarrowing } from "@/domain/findings/history";
import { mayPrint, missingProgram } from "@/domain/hooks/complaint";
import type { HookDefinition, HookProblem } from "@/domain/hooks/hook";
import { HOOK_MEMORY_MS, type HookScript } from "@/domain/hooks/run";
import { damagedStateOf } from "@/lib/claude/loops/damage";
import { fileNamedBy, scriptOf } from "@/lib/claude/settings/hook-script";
import { lintHook } from "@/lib/claude/settings/inventory";
import { type FaultyHook, groupByHook, namedTallies } from "@/lib/findings/analysis/hooks/failures";
import type { Batch } from "@/lib/ingest/log";
import { redact } from "@/lib/ingest/redact";
import type { Env } from "@/lib/platform/env";
import { statOf, textOf } from "@/lib/platform/files";

const startProblems: HookProblem["code"][] = [
  "script-missing",
  "not-executable",
  "crlf-shebang",
  "unquoted-path",
];

/** Failures come first, since only they tell what a hook lacks. */
const troubles: TallyNarrowing[] = [
  { verdicts: ["failed"] },
  { verdicts: ["ignored", "timeout", "cancelled", "blocked"] },
  { costly: true },
];

/** Anything larger is a program or a bundle. */
const MAX_SOURCE_BYTES = 200_000;

/** Logs each change to the hooks that have gone wrong lately, or whose findings are still open. */
export function scanHookScripts(batch: Batch, db: Db, env: Env): void {
  const now = new Date();
  const lately = new Date(+now - HOOK_MEMORY_MS);
  for (const worktree of worktreesWithHooks(db, lately)) {
    const open = [...openSince(db, worktree)].flatMap(([kind, at]) => (kind.startsWith("hook-") ? +at : []));
    const from = new Date(Math.min(+lately, ...open));
    const history = historyOf(db, worktree, now);
    const seen = new Set<string>();
    for (const trouble of troubles) {
      for (const faulty of groupByHook(history, namedTallies(history, { ...trouble, from }))) {
        if (!faulty.command || seen.has(faulty.identity)) continue;
        seen.add(faulty.identity);
        const looks = faulty.behind.map((hook) => redact(inspect(hook, faulty, worktree, env)));
        // Of two plugins with one command, the broken one is the one that failed.
        const data = looks.find(({ problem, lack }) => problem || lack?.damage) ?? looks[0];
        if (data && !isDeepStrictEqual(data, faulty.script))
          batch.found(null, { kind: "note.hook-script", data });
      }
    }
  }
}

function inspect(hook: HookDefinition, faulty: FaultyHook, worktree: string, env: Env): HookScript {
  const surroundings = { project: faulty.session.project ?? undefined, home: env.HOME };
  const path = scriptOf(hook, surroundings)?.path ?? fileNamedBy(hook, surroundings) ?? "";
  const stats = statOf(path);
  const source = `${faulty.command}\n${stats && stats.size < MAX_SOURCE_BYTES ? textOf(path) : ""}`;
  const problem = lintHook(hook, surroundings).find(({ code }) => startProblems.includes(code));
  return {
    worktree,
    event: hook.event,
    hook: faulty.command,
    path,
    times: stats ? { modified: Math.floor(stats.mtimeMs), changed: Math.floor(stats.ctimeMs) } : null,
    problem: problem ? { summary: problem.summary, fix: problem.fix } : null,
    prints: mayPrint(source),
    lack: faulty.verdict === "failed" ? lackOf(faulty, source, env) : null,
  };
}

/** What is once seen to be supplied stays so, since the next scan may have another PATH. */
function lackOf({ last, session, script }: FaultyHook, source: string, env: Env): HookScript["lack"] {
  const known = script?.lack ?? null;
  const program = missingProgram(last.data);
  if (program) {
    const found = (env.PATH ?? "").split(delimiter).flatMap((folder) => statOf(join(folder, program)) ?? []);
    const suppliedAt = found[0] && Math.floor(found[0].ctimeMs);
    const isNew = suppliedAt !== undefined && suppliedAt > +last.at;
    return isNew ? { what: program, suppliedAt } : known;
  }
  const state = last.data.event === "Stop" && damagedStateOf(source, session.project ?? "");
  if (state) return { what: state.path, damage: state.damage, suppliedAt: null };
  return known && { ...known, suppliedAt: known.suppliedAt ?? Date.now() };
}

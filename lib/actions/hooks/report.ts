import { latestRuns, listHookTallies } from "@/db/queries/hook-runs";
import { listSessions } from "@/db/queries/sessions";
import { groupBy, sum } from "@/domain/collections";
import { commandOfHook, type HookDefinition, type HookFile } from "@/domain/hooks/hook";
import type { HookReport } from "@/domain/hooks/report";
import { type HookTally, isFaulty, timingsOf } from "@/domain/hooks/run";
import { hashId } from "@/domain/text/hash";
import { definitionsBehind, nameBehind, verdictBehind } from "@/lib/claude/dispatch/match";
import { inventoryHooks, lintHook } from "@/lib/claude/settings/inventory";
import { redact } from "@/lib/ingest/redact";
import type { Context } from "@/lib/runtime/context";

interface Limits {
  /** Count only so many of the project's sessions, the most recently active. */
  sessions?: number;
  /** List only so many of each hook's failures. */
  failures?: number;
}

/** Every hook that applies to a project, then those that were only seen running there. */
export function reportHooks(
  { db, claude, env }: Pick<Context, "db" | "claude" | "env">,
  project: string,
  { sessions, failures = Number.MAX_SAFE_INTEGER }: Limits = {},
): { hooks: HookReport[]; files: HookFile[] } {
  const inventory = inventoryHooks(claude, project);
  // Runs were redacted as they were logged, and must be known by the same text.
  const definitions = redact(inventory.hooks);
  const clientVersion = listSessions(db, { project, limit: 1 }).items[0]?.clientVersion;

  const ran = groupBy(
    listHookTallies(db, { project, sessionLimit: sessions }),
    ({ event, hook, via, tool }) => [event, hook, via, tool].join("\0"),
  );
  const named = [...ran.values()].map((tallies) => {
    const behind = definitionsBehind(tallies[0], definitions);
    return { tallies, behind, event: tallies[0].event, name: nameBehind(tallies[0], behind) };
  });
  const byHook = groupBy(named, ({ event, name }) => `${event}\0${name}`);

  function report(event: string, name: string, definition: HookDefinition | null): HookReport {
    const groups = byHook.get(`${event}\0${name}`) ?? [];
    const tallies = groups.flatMap((group) => group.tallies).sort((a, b) => +a.lastAt - +b.lastAt);
    const behind = groups.flatMap((group) => group.behind);
    const faulty = tallies.filter((tally) => isFaulty(verdictBehind(tally, behind)));
    const runsOf = (some: HookTally[]) => sum(some.map(({ runs }) => runs));
    return {
      key: hashId(event, name),
      command: name || null,
      event,
      definition,
      problems: definition ? lintHook(definition, { project, home: env.HOME, clientVersion }) : [],
      runs: runsOf(tallies),
      blocks: runsOf(tallies.filter(({ verdict }) => verdict === "blocked")),
      failures: runsOf(faulty),
      timings: timingsOf(tallies),
      lastRunAt: tallies.at(-1)?.lastAt ?? null,
      failedRuns: latestRuns(db, faulty, failures)
        .map((run) => ({ ...run, verdict: run.verdict === "cancelled" ? "timeout" : run.verdict }))
        .reverse(),
    };
  }

  const defined = definitions.map((hook) => report(hook.event, commandOfHook(hook), hook));
  const strays = [...byHook.values()]
    .filter(([{ name, behind }]) => !behind.some((hook) => commandOfHook(hook) === name))
    .map(([{ event, name }]) => report(event, name, null));
  return { hooks: [...defined, ...strays], files: inventory.files };
}

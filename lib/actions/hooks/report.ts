import type { Db } from "@/db/open";
import { listEvents } from "@/db/queries/events";
import { toolsCalled } from "@/db/queries/hook-report";
import { type Page, type PageRequest, toPage } from "@/db/queries/page";
import { memoized, sum } from "@/domain/collections";
import type { HookDefinition, HookFile } from "@/domain/hooks/hook";
import type { HookReport } from "@/domain/hooks/report";
import { isFaulty, type RunMark, timingsOf } from "@/domain/hooks/run";
import type { Trigger } from "@/domain/hooks/selection";
import { hasTool } from "@/lib/claude/dispatch/events";
import { whyNeverFires } from "@/lib/claude/dispatch/never-fires";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { lintHook } from "@/lib/claude/settings/inventory";
import type { CreditedHook, Share } from "./credit-runs";
import type { HookSetting } from "./divide-tally";
import { type GatherOptions, gatherHooks, type Reading } from "./gather-hooks";

export type ReportedHook = HookReport & CreditedHook;

/** Every hook that applies to a project or, for null, to any, then those that were only seen running there. */
export function reportHooks(
  context: Reading,
  project: string | null,
  options?: GatherOptions,
): { hooks: ReportedHook[]; files: HookFile[] } {
  const { hooks, files } = gatherHooks(context, project, options);
  const matcherOf = memoized((setting: HookSetting) => callMatcher(context.db, setting));

  function report(hook: CreditedHook): ReportedHook {
    const { definition, shares, settings } = hook;
    const { project = "", home, clientVersion } = settings[0] ?? {};
    const tallies = shares.map(({ tally }) => tally);
    const runsOf = (some: Share[]) => sum(some.map(({ tally }) => tally.runs));
    const lateAnswers = runsOf(shares.filter(({ tally }) => tally.via === "async"));
    const neverFires = (definition && whyNeverFires(definition, clientVersion)) ?? null;
    const isSilent = definition?.inEffect && !definition.ours && !neverFires && shares.length === 0;
    const matches = isSilent ? settings.map((setting) => matcherOf(setting)(definition)) : [];
    return {
      ...hook,
      problems: definition ? lintHook(definition, { project, home, clientVersion }) : [],
      neverFires,
      unmatched: matches.includes("none") && !matches.includes("maybe"),
      // A background hook is listed when it starts, and its answer comes later as if it were another run.
      runs: Math.max(runsOf(shares) - lateAnswers, lateAnswers),
      blocks: runsOf(shares.filter(({ verdict }) => verdict === "blocked")),
      failures: runsOf(shares.filter(({ verdict }) => isFaulty(verdict))),
      rewrites: sum(tallies.map(({ rewrites }) => rewrites)),
      contextChars: sum(tallies.map(({ contextChars }) => contextChars)),
      waitedMs: sum(shares.map(({ waitedMs }) => waitedMs)),
      timings: timingsOf(tallies),
      lastRunAt: tallies.reduce<Date | null>(
        (last, { lastAt }) => (last && last > lastAt ? last : lastAt),
        null,
      ),
    };
  }
  return { hooks: hooks.map(report), files };
}

/** An `if` is tried on at most so many calls. With more, its hook may have matched one of the rest. */
const MOST_CALLS = 500;

/** Returns the way to tell whether any recorded call was one for a hook. Each query is made once. */
function callMatcher(db: Db, { sessionIds, definitions: _, ...place }: HookSetting) {
  const toolsOn = memoized((event: string) => (hasTool(event) ? toolsCalled(db, sessionIds, event) : []));
  const callsOf = memoized(
    (filter: { kinds: string[]; tools: string[] }) =>
      listEvents(db, { ...filter, sessionIds, limit: MOST_CALLS }),
    JSON.stringify,
  );

  return (hook: HookDefinition): "none" | "maybe" | "no calls" => {
    const { event } = hook;
    const called = toolsOn(event);
    if (called.length === 0) return "no calls";

    const mayFire = (trigger: Trigger) => selectHooks(trigger, [hook]).some(({ fires }) => fires !== false);
    const tools = called.filter((tool) => mayFire({ ...place, event, tool }));
    if (tools.length === 0) return "none";
    if (!hook.condition) return "maybe";
    const { items, next } = callsOf({ kinds: [event], tools });
    return next || items.some(({ data }) => mayFire(triggerOf(event, data, place))) ? "maybe" : "none";
  };
}

/** The runs of these hooks that went wrong, newest first. A page begins at a run, so new ones shift nothing. */
export function listFailures<Hook extends CreditedHook>(
  hooks: readonly Hook[],
  { cursor, limit = Number.POSITIVE_INFINITY }: PageRequest = {},
): Page<RunMark & { hook: Hook }> {
  const [beforeMs = Number.POSITIVE_INFINITY, beforeId = 0] = cursor?.split("_").map(Number) ?? [];
  const faulty = hooks
    .flatMap((hook) => hook.shares.flatMap((share) => (isFaulty(share.verdict) ? { ...share, hook } : [])))
    .filter(({ tally }) => +tally.firstAt <= beforeMs)
    .sort((a, b) => +b.tally.lastAt - +a.tally.lastAt);

  let latest: (RunMark & { hook: Hook })[] = [];
  for (const { tally, runs, verdict, hook } of faulty) {
    const oldest = latest[limit];
    if (oldest && tally.lastAt < oldest.at) break;
    const wanted = runs()
      .filter(({ at, id }) => (+at - beforeMs || id - beforeId) < 0)
      .map(({ id, at, sessionId }) => ({ id, at, sessionId, verdict, hook }));
    latest = latest
      .concat(wanted)
      .sort((a, b) => +b.at - +a.at || b.id - a.id)
      .slice(0, limit + 1);
  }
  return toPage(latest, { limit }, ({ at }) => at);
}

/** A prompt, such as a `/goal`, or an address is nothing that a shell can run. */
export const canReplay = ({ definition }: CreditedHook) => !definition || definition.type === "command";

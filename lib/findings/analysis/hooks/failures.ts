import { groupBy, sum, unique } from "@/domain/collections";
import type { EventOf } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { definitionsOf } from "@/domain/hooks/definitions";
import { type HookDefinition, placeOfHook } from "@/domain/hooks/hook";
import type { HookScript, HookTally, RunMark, Verdict } from "@/domain/hooks/run";
import { filesFor, keyOfFile } from "@/domain/hooks/settings";
import { formatList, oneLine } from "@/domain/text/format";
import { definitionsBehind, nameBehind, verdictBehind } from "@/lib/claude/dispatch/match";
import { shared } from "@/lib/findings/analysis/shared";

/** A tally, with what the settings of its time add to it. */
export interface NamedTally {
  tally: HookTally;
  /** "" when the hook cannot be told from others. */
  name: string;
  verdict: Verdict;
  project: string;
  behind: HookDefinition[];
}

/** All the runs in which one hook went wrong in one way, on one event. */
export interface FaultyHook extends NamedTally {
  identity: string;
  tallies: HookTally[];
  runs: RunMark[];
  last: EventOf<"hook.run">;
  script: HookScript | undefined;
}

const RUNS_CITED = 50;

/** The hooks that applied at a time. Before a file was first seen, it is taken to have been as it was then. */
const hooksAt = shared((history) => {
  const files = [...groupBy(history.settings(), keyOfFile).values()];
  const known = new Map<string, HookDefinition[]>();
  return (project: string, at: Date) => {
    const then = files.map((versions) => versions.findLast(({ event }) => event.at <= at) ?? versions[0]);
    const key = project + then.map(({ event }) => event.id).join();
    const hooks = known.get(key) ?? definitionsOf(filesFor(then, project));
    known.set(key, hooks);
    return hooks;
  };
});

export const slowOrFaultyTallies = shared((history): NamedTally[] => {
  return history.hookTallies({ slowOrFaulty: true }).map((tally) => {
    const project = history.session(tally.sessionId)?.project ?? history.worktree;
    const behind = definitionsBehind(tally, hooksAt(history)(project, tally.lastAt));
    return { tally, project, behind, name: nameBehind(tally, behind), verdict: verdictBehind(tally, behind) };
  });
});

/** The latest tally of each hook speaks for it. */
export const groupByHook = (history: History, all: readonly NamedTally[]): FaultyHook[] =>
  [...groupBy(all, ({ tally, name }) => JSON.stringify([tally.event, name, name ? "" : tally.via]))].flatMap(
    ([identity, group]) => {
      const latest = group.at(-1) ?? group[0];
      const tallies = group.map(({ tally }) => tally);
      const runs = history.hookRuns(tallies, RUNS_CITED);
      const last = history.event("hook.run", runs.at(-1)?.id ?? 0);
      const script = history
        .hookScripts()
        .find(({ event, hook }) => event === latest.tally.event && hook === latest.name);
      return last ? { ...latest, identity, tallies, runs, last, script } : [];
    },
  );

export const faultyHooks = (history: History, verdict: Verdict) =>
  groupByHook(
    history,
    slowOrFaultyTallies(history).filter((named) => named.verdict === verdict),
  );

/** The opening of a sentence about it. */
export function subjectOf({ name, tally: { event, via } }: NamedTally): string {
  if (name) return `The ${event} hook \`${oneLine(name, 80)}\``;
  return via ? `An ${via} hook on ${event}` : `A hook on ${event}`;
}

/** What it meant for the session that a hook's answer never came. */
export function consequenceOf({ last: { data } }: FaultyHook): string {
  if (data.via === "async") return "It runs in the background, so nobody was told.";
  switch (data.event) {
    case "PreToolUse":
      return `${data.tool ? `The ${data.tool} tool` : "The tool"} ran unguarded.`;
    case "UserPromptSubmit":
      return "The prompt went to the model without it.";
    case "SessionStart":
      return "The session started without it.";
    default:
      return "The session went on without it.";
  }
}

export const whereOf = ({ behind, name }: NamedTally) =>
  name && behind.length > 0 ? ` It is registered in ${formatList(unique(behind.map(placeOfHook)))}.` : "";

/** What every finding about a hook's runs has in common. */
export function commonDraft(faulty: FaultyHook, facts: Record<string, string | undefined>) {
  const { identity, name, tallies, runs, behind, last } = faulty;
  const places = unique(behind.map(placeOfHook)).join("\n");
  const all = { ...facts, [name ? "Defined in" : "Could be"]: places };
  return {
    identity,
    hook: name || null,
    repeats: runs,
    count: sum(tallies.map(({ runs }) => runs)),
    sessionIds: unique(tallies.map(({ sessionId }) => sessionId)),
    firstAt: new Date(tallies.reduce((first, { firstAt }) => Math.min(first, +firstAt), +last.at)),
    facts: Object.entries(all).flatMap(([label, value]) =>
      value?.trim() ? { label, value: value.trim().slice(0, 1000) } : [],
    ),
  };
}

/** A guard that does not guard is worse than a formatter that does not format. */
export const severityOf = ({ last: { data } }: FaultyHook) =>
  data.event === "PreToolUse" && data.via !== "async" ? ("error" as const) : ("warning" as const);

import { groupBy, sum, unique } from "@/domain/collections";
import type { EventOf } from "@/domain/events/event";
import type { History, TallyNarrowing } from "@/domain/findings/history";
import { isGoalOf } from "@/domain/hooks/goal";
import { type HookDefinition, placeOfHook } from "@/domain/hooks/hook";
import { shortNameOf } from "@/domain/hooks/name";
import type { HookScript, HookTally, RunMark, Verdict } from "@/domain/hooks/run";
import { launchOf } from "@/domain/sessions/launch";
import type { Session } from "@/domain/sessions/session";
import { formatList } from "@/domain/text/format";
import { definitionsBehind, nameBehind, verdictBehind } from "@/lib/claude/dispatch/match";
import { shared } from "@/lib/findings/analysis/shared";
import type { Affected } from "@/lib/findings/rule";

/** A tally, with what the settings of its time add to it. */
export interface NamedTally {
  tally: HookTally;
  session: Session;
  /** "" when the hook cannot be told from others. */
  command: string;
  verdict: Verdict;
  behind: HookDefinition[];
}

/** All the runs in which one hook went wrong in one way, on one event. */
export interface FaultyHook extends NamedTally {
  identity: string;
  tallies: HookTally[];
  runs: RunMark[];
  last: EventOf<"hook.run">;
  /** Undefined when it is in no file that we know, or could be one of several hooks. */
  definition: HookDefinition | undefined;
  script: HookScript | undefined;
}

export const RUNS_CITED = 50;

export function namedTallies(history: History, narrowing: TallyNarrowing): NamedTally[] {
  const known = new Map<string, HookDefinition[]>();
  const named = history
    .hookTallies(narrowing)
    .toReversed()
    .flatMap((tally) => {
      const session = history.session(tally.sessionId);
      if (!session || isGoalOf(session, tally.hook)) return [];
      // Looking up every session's hooks is slow, so the latest speaks for all that had the same settings.
      const era = history.settings().findLastIndex(({ event }) => event.at <= tally.lastAt);
      const launch = { ...launchOf(session, tally.lastAt), at: null };
      const key = JSON.stringify([
        session.project,
        launch,
        era,
        tally.event,
        tally.hook,
        tally.via,
        tally.tool,
      ]);
      const fitting = known.get(key) ?? definitionsBehind(tally, history.hooksOf(session, tally.lastAt));
      known.set(key, fitting);
      const behind = whoseLimitRanOut(history, tally, fitting);
      const verdict = verdictBehind(tally, behind);
      return { tally, session, behind, command: nameBehind(tally, behind), verdict };
    });
  return named.reverse();
}

/** No kind of hook gets less when it sets no `timeout`. */
const LEAST_DEFAULT_S = 30;

/** The client does not say which hook it killed after a call. It was one whose limit is no longer than the call took. */
function whoseLimitRanOut(history: History, tally: HookTally, hooks: HookDefinition[]): HookDefinition[] {
  if (tally.hook || tally.verdict !== "timeout" || hooks.length < 2) return hooks;
  const kill = history.event("hook.run", history.hookRuns([tally], 1)[0]?.id ?? 0);
  const call = history
    .rows(["PreToolUse"], { sessionId: tally.sessionId, to: tally.lastAt, latest: RUNS_CITED })
    .find(({ toolUseId }) => toolUseId === kill?.data.toolUseId);
  // Our recorder may have timed the call a little after the hook began.
  const tookS = call ? Math.ceil((+tally.lastAt - +call.at) / 1000) : Infinity;
  const possible = hooks.filter(({ timeout = LEAST_DEFAULT_S }) => timeout <= tookS);
  return possible.length > 0 ? possible : hooks;
}

export const keyOfHook = ({ tally, command }: NamedTally) =>
  JSON.stringify([tally.event, command, command ? "" : tally.via]);

const scriptsOf = shared((history) => history.hookScripts());

/** The latest tally of each hook speaks for it. */
export const groupByHook = (history: History, all: readonly NamedTally[]): FaultyHook[] =>
  [...groupBy(all, keyOfHook)].flatMap(([identity, group]) => {
    const latest = group.at(-1) ?? group[0];
    const tallies = group.map(({ tally }) => tally);
    const runs = history.hookRuns(tallies, RUNS_CITED);
    const last = history.event("hook.run", runs.at(-1)?.id ?? 0);
    if (!last) return [];
    const script = scriptsOf(history).find(
      ({ event, hook }) => event === latest.tally.event && hook === latest.command,
    );
    return { ...latest, identity, tallies, runs, last, script, definition: culpritOf(latest, last) };
  });

/** Plugins often have the same command. What a run says may tell them apart. */
function culpritOf({ behind, command }: NamedTally, { data }: EventOf<"hook.run">) {
  if (!command) return undefined;
  const said = `${data.pluginRoot}/ ${data.stderr}`;
  const isOneOwner = unique(behind.map(({ plugin }) => plugin?.name)).length === 1;
  return isOneOwner ? behind[0] : behind.find(({ plugin }) => plugin && said.includes(`${plugin.root}/`));
}

/** A finding about runs that is not open opens only with another such run, or when the settings go back. */
export function affectedByRuns(history: History, since: Date, hasNewRuns: boolean): Affected {
  const hasNewSettings = history
    .settings()
    .some(({ event, seenAt }) => Math.max(+event.at, seenAt) >= +since);
  return hasNewRuns || hasNewSettings ? "all" : "none";
}

export const nameOf = ({ definition, command, last: { data } }: FaultyHook) =>
  definition?.name ?? shortNameOf({ command, plugin: data.plugin ? { name: data.plugin } : null });

/** The opening of a sentence about it. */
export function subjectOf(faulty: FaultyHook): string {
  const { event, via } = faulty.tally;
  if (faulty.command) return `The ${event} hook \`${nameOf(faulty)}\``;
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
    case "SessionEnd":
      return "The session ended without it.";
    default:
      return "The session went on without it.";
  }
}

const placesOf = (hooks: readonly NamedTally[]) =>
  unique(hooks.flatMap(({ behind }) => behind.map(placeOfHook)));

export const whereOf = (named: NamedTally) =>
  named.command && named.behind.length > 0 ? ` It is registered in ${formatList(placesOf([named]))}.` : "";

export type FaultyHooks = readonly [FaultyHook, ...FaultyHook[]];

const firstAtOf = ({ tallies, last }: FaultyHook) =>
  tallies.reduce((first, { firstAt }) => Math.min(first, +firstAt), +last.at);

/** What every finding about the runs of hooks has in common. The hook that went wrong first gives its identity. */
export function commonDraft(hooks: FaultyHooks, facts: Record<string, string | undefined>) {
  const first = hooks.reduce((a, b) => (firstAtOf(b) < firstAtOf(a) ? b : a));
  const tallies = hooks.flatMap((hook) => hook.tallies);
  const commands = unique(hooks.map(({ command }) => command));
  const all = { ...facts, [first.command ? "Defined in" : "Could be"]: placesOf(hooks).join("\n") };
  return {
    identity: first.identity,
    hook: (commands.length === 1 && first.command) || null,
    repeats: hooks.flatMap(({ runs }) => runs).sort((a, b) => +a.at - +b.at),
    count: sum(tallies.map(({ runs }) => runs)),
    sessionIds: unique(tallies.map(({ sessionId }) => sessionId)),
    firstAt: new Date(firstAtOf(first)),
    facts: Object.entries(all).flatMap(([label, value]) =>
      value?.trim() ? { label, value: abridged(value.trim()) } : [],
    ),
  };
}

/** A traceback has its point at the end. */
const abridged = (text: string) =>
  text.length > 1000 ? `${text.slice(0, 600)}\n…\n${text.slice(-400)}` : text;

/** A guard that does not guard is worse than a formatter that does not format. */
export const isGuard = ({ last: { data } }: FaultyHook) =>
  data.event === "PreToolUse" && data.via !== "async";

export const severityOf = (faulty: FaultyHook) =>
  isGuard(faulty) ? ("error" as const) : ("warning" as const);

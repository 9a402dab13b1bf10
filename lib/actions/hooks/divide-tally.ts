import type { Db } from "@/db/open";
import { getEvent, listEvents } from "@/db/queries/events";
import { runsOfTally, talliesIn } from "@/db/queries/hook-report";
import { groupBy, memoized, unique } from "@/domain/collections";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import { shortPluginName } from "@/domain/hooks/name";
import type { HookTally } from "@/domain/hooks/run";
import type { Selection, Trigger } from "@/domain/hooks/selection";
import { type RunRow, tallyOf } from "@/domain/hooks/tally";
import { dataOf } from "@/domain/kinds";
import { isObject } from "@/domain/text/json";
import { effectsOf } from "@/lib/claude/dispatch/effects";
import { hasTool } from "@/lib/claude/dispatch/events";
import { definitionsBehind } from "@/lib/claude/dispatch/match";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { holdsWords, wordingOf } from "@/lib/claude/firing/wording";

/** Some sessions, with the hooks that they had. */
export interface HookSetting extends Pick<Trigger, "project" | "home" | "clientVersion"> {
  sessionIds: string[];
  definitions: HookDefinition[];
}

/** Runs that the same definitions can have made. */
interface Part {
  tally: HookTally;
  runs(): RunRow[];
  behind: HookDefinition[];
}

/** Returns the way to split a tally by its makers. Single runs are read only where several hooks fit. */
export function tallyDivider(db: Db, { definitions, sessionIds: _, ...place }: HookSetting) {
  const wording = memoized((hook: HookDefinition) => wordingOf(hook, place));
  const fitting = memoized(
    (tally: HookTally) => possible(triggerBehind(tally), definitionsBehind(tally, definitions)),
    ({ event, hook, via, tool }) => [event, hook, via, tool].join("\0"),
  );
  const talliesOf = memoized((sessionId: string) => talliesIn(db, [sessionId]));
  const textsOf = memoized(
    ({ id }: RunRow) =>
      effectsOf(dataOf("hook.run", getEvent(db, id)?.data)).flatMap(({ text }) => text ?? []),
    ({ id, contextHash }) => contextHash ?? id,
  );

  function triggerBehind({ event, tool }: HookTally): Trigger {
    return { ...place, event, [hasTool(event) ? "tool" : "subject"]: tool || undefined };
  }

  function callsOf({ sessionId, tool }: HookTally): Map<unknown, unknown> {
    const { items } = listEvents(db, { sessionId, kinds: ["PreToolUse"], tools: [tool] });
    return new Map(items.map(({ data }) => [isObject(data) && data.tool_use_id, data]));
  }

  /** By call, the hooks that answered it under their own name, and so gave no unnamed answer. */
  function namedAnswers({
    sessionId,
    event,
    tool,
  }: HookTally): Map<string | null, { hook: HookDefinition }[]> {
    const answers = talliesOf(sessionId).flatMap((tally) => {
      if (!tally.hook || tally.event !== event || tally.tool !== tool) return [];
      const [only, rival] = fitting(tally);
      if (!only || rival) return [];
      return runsOfTally(db, tally).map(({ toolUseId }) => ({ toolUseId, hook: only.definition }));
    });
    return groupBy(answers, ({ toolUseId }) => toolUseId);
  }

  /** The tap knows a run's plugin. A run with no name may have words that stand in only one script. */
  function narrow(run: RunRow, rows: Selection[]): Selection[] {
    const isMaker = ({ definition }: Selection) =>
      run.plugin === null
        ? !run.hook && textsOf(run).some((text) => holdsWords(wording(definition), text))
        : shortPluginName(definition.plugin?.name ?? "") === shortPluginName(run.plugin);
    const makers = rows.length > 1 ? rows.filter(isMaker) : rows;
    return makers.length > 0 ? makers : rows;
  }

  return (tally: HookTally): Part[] => {
    const rows = fitting(tally);
    const behind = rows.map(({ definition }) => definition);
    const runs = () => runsOfTally(db, tally);
    if (behind.length < 2) return [{ tally, runs, behind }];

    const hasIf = hasTool(tally.event) && behind.some(({ condition }) => condition);
    const calls = hasIf ? callsOf(tally) : undefined;
    const named = hasTool(tally.event) && !tally.hook ? namedAnswers(tally) : undefined;
    const turns = new Map<string, number>();
    function makersOf(run: RunRow): number[] {
      const call = calls?.get(run.toolUseId);
      const fit = call ? possible(triggerOf(tally.event, call, place), behind) : rows;
      const answered = (run.toolUseId && named?.get(run.toolUseId)) || [];
      const unheard = fit.filter(({ definition }) => answered.every(({ hook }) => hook !== definition));
      const left = narrow(run, unheard.length > 0 ? unheard : fit);
      const makers = left.map(({ definition }) => behind.indexOf(definition));
      if (!allRanAlike(left)) return makers;
      const turn = turns.get(makers.join()) ?? 0;
      turns.set(makers.join(), turn + 1);
      return makers.filter((_, nth) => nth === turn % makers.length);
    }
    return Array.from(
      groupBy(runs(), (run) => makersOf(run).join()),
      ([makers, some]) => ({
        tally: tallyOf(tally, some),
        runs: () => some,
        behind: makers.split(",").flatMap((nth) => behind[Number(nth)] ?? []),
      }),
    );
  };
}

/** One of them did run, so if none would now, the settings have changed since and any can have. */
function possible(trigger: Trigger, definitions: readonly HookDefinition[]): Selection[] {
  const rows = selectHooks(trigger, definitions);
  const firing = rows.filter(({ fires }) => fires !== false);
  return firing.length > 0 ? firing : rows;
}

/** Hooks that all ran, and ran the same program, made as many runs each. It does not matter which made which. */
function allRanAlike(rows: readonly Selection[]): boolean {
  const programs = rows.map(({ definition }) =>
    commandOfHook(definition).replace(/CLAUDE_PLUGIN_\w+/g, () => definition.plugin?.root ?? ""),
  );
  return rows.every(({ fires }) => fires) && unique(programs).length === 1;
}

import type { Db } from "@/db/open";
import { listEvents } from "@/db/queries/events";
import { runsOfTally, talliesIn } from "@/db/queries/hook-report";
import { groupBy, unique } from "@/domain/collections";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import { shortNameOf, shortPluginName } from "@/domain/hooks/name";
import type { ListedHook } from "@/domain/hooks/report";
import type { HookTally } from "@/domain/hooks/run";
import type { Selection, Trigger } from "@/domain/hooks/selection";
import { type RunRow, tallyOf, waitedMsOf } from "@/domain/hooks/tally";
import { hashId } from "@/domain/text/hash";
import { isObject } from "@/domain/text/json";
import { hasTool } from "@/lib/claude/dispatch/events";
import { definitionsBehind, nameBehind, verdictBehind } from "@/lib/claude/dispatch/match";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { triggerOf } from "@/lib/claude/dispatch/trigger";

/** Some sessions, with the hooks that they had. */
export interface HookSetting extends Pick<Trigger, "project" | "home" | "clientVersion"> {
  sessionIds: string[];
  definitions: HookDefinition[];
}

/** Runs that one hook made. `runs` are read only when asked for. */
export interface Share extends Pick<HookTally, "verdict" | "waitedMs"> {
  tally: HookTally;
  runs(): RunRow[];
}

export interface CreditedHook extends ListedHook {
  shares: Share[];
  /** Those in which it is defined. */
  settings: HookSetting[];
}

/** Every hook of these settings, then the runs that none accounts for. Each run is credited once. */
export function creditRuns(db: Db, settings: readonly HookSetting[]): CreditedHook[] {
  const defined = new Map<string, CreditedHook>();
  const strays = new Map<string, CreditedHook>();
  for (const setting of settings) {
    const keys = keysOf(setting.definitions);
    for (const [definition, key] of keys) {
      const { name, event, inEffect } = definition;
      const listed = { key, name, event, command: commandOfHook(definition), definition, suspects: [] };
      const hook = defined.get(key) ?? { ...listed, shares: [], settings: [] };
      if (inEffect && !hook.definition?.inEffect) hook.definition = definition;
      hook.settings.push(setting);
      defined.set(key, hook);
    }

    const divide = divider(db, setting);
    for (const { tally, runs, behind } of talliesIn(db, setting.sessionIds).flatMap(divide)) {
      const share = {
        tally,
        runs,
        verdict: verdictBehind(tally, behind),
        waitedMs: waitedMsOf(tally, behind),
      };
      const [owner, rival] = behind;
      if (owner && !rival) defined.get(keys.get(owner) ?? "")?.shares.push(share);
      else {
        const stray = strayOf(tally, behind);
        if (!strays.has(stray.key)) strays.set(stray.key, { ...stray, shares: [], settings: [] });
        strays.get(stray.key)?.shares.push(share);
      }
    }
  }
  return [...defined.values(), ...strays.values()];
}

/** A key leaves out the line, so that a link outlasts an edit elsewhere in the file. */
function keysOf(definitions: readonly HookDefinition[]): Map<HookDefinition, string> {
  const seen = new Map<string, number>();
  return new Map(
    definitions.map((hook) => {
      const likeness = hashId(hook.file, hook.event, hook.matcher, hook.condition, commandOfHook(hook));
      seen.set(likeness, (seen.get(likeness) ?? 0) + 1);
      return [hook, hashId(likeness, seen.get(likeness))];
    }),
  );
}

function strayOf(tally: HookTally, suspects: HookDefinition[]): ListedHook {
  const { event } = tally;
  const command = nameBehind(tally, suspects) || null;
  const name = command ? shortNameOf({ command }) : "Not named by Claude Code";
  const key = hashId(event, command, ...keysOf(suspects).values());
  return { key, name, command, event, definition: null, suspects };
}

/** Returns the way to split a tally by the definitions that can have made its runs. */
function divider(db: Db, { definitions, sessionIds: _, ...setting }: HookSetting) {
  const calls = new Map<string, Map<unknown, unknown>>();
  function payloadOf({ sessionId, tool, toolUseId }: RunRow): unknown {
    const key = `${sessionId}\0${tool}`;
    if (!calls.has(key)) {
      const { items } = listEvents(db, { sessionId, kinds: ["PreToolUse"], tools: [tool] });
      calls.set(key, new Map(items.map(({ data }) => [isObject(data) && data.tool_use_id, data])));
    }
    return calls.get(key)?.get(toolUseId);
  }

  return (tally: HookTally): { tally: HookTally; runs(): RunRow[]; behind: HookDefinition[] }[] => {
    const { event } = tally;
    const runs = () => runsOfTally(db, tally);
    const trigger = { ...setting, event, [hasTool(event) ? "tool" : "subject"]: tally.tool || undefined };
    const behind = possible(trigger, definitionsBehind(tally, definitions)).map(
      ({ definition }) => definition,
    );
    if (behind.length < 2) return [{ tally, runs, behind }];

    const hasIf = hasTool(event) && behind.some(({ condition }) => condition);
    const turns = new Map<string, number>();
    function makersOf(run: RunRow): number[] {
      const payload = hasIf && payloadOf(run);
      const ofPlugin = behind.filter(
        ({ plugin }) => run.plugin && plugin && shortPluginName(plugin.name) === shortPluginName(run.plugin),
      );
      const rows = possible(
        payload ? triggerOf(event, payload, setting) : trigger,
        ofPlugin.length > 0 ? ofPlugin : behind,
      );
      const makers = rows.map(({ definition }) => behind.indexOf(definition));
      if (!allRanAlike(rows)) return makers;
      const turn = turns.get(String(makers)) ?? 0;
      turns.set(String(makers), turn + 1);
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

import type { Db } from "@/db/open";
import { talliesIn } from "@/db/queries/hook-report";
import { commandOfHook, type HookDefinition } from "@/domain/hooks/hook";
import { shortNameOf } from "@/domain/hooks/name";
import type { ListedHook } from "@/domain/hooks/report";
import type { HookTally } from "@/domain/hooks/run";
import { type RunRow, waitedMsOf } from "@/domain/hooks/tally";
import { hashId } from "@/domain/text/hash";
import { nameBehind, verdictBehind } from "@/lib/claude/dispatch/match";
import { type HookSetting, tallyDivider } from "./divide-tally";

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

    const divide = tallyDivider(db, setting);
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

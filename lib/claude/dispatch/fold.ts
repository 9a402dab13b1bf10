import type { Effect, FoldedEffects } from "@/domain/hooks/effect";
import type { HookRun } from "@/domain/hooks/run";
import type { Trigger } from "@/domain/hooks/selection";
import { featuresOf } from "./client";
import { among, contestOn } from "./contests";
import { effectsOf } from "./effects";

/** What came of an event. `runs` are in the order in which they ended. */
export function foldEffects({ event, clientVersion }: Trigger, runs: readonly HookRun[]): FoldedEffects {
  const contest = contestOn(event);
  const context = { runs, has: featuresOf(clientVersion) };
  const placed = runs.map((run, place) => effectsOf(run, clientVersion).map((one) => ({ ...one, place })));
  const entrants = placed.flat();

  const byRun = placed.map((effects) =>
    effects.map((entrant): Effect => {
      const { place: _, ...effect } = entrant;
      const { by, unheard } = contest(entrant, entrants, context);
      // A fault is no bid, so nothing wins over it.
      const isBeaten = by && by !== entrant && !among("failed", "dropped")(effect);
      return { ...effect, ...(isBeaten && { overruledBy: by.place }), ...(unheard && { to: undefined }) };
    }),
  );
  const all = byRun.flat();
  const heard = all.filter(({ to, text, chars }) => to && (text || chars));
  return {
    byRun,
    stood: all.filter(({ overruledBy }) => overruledBy === undefined),
    // The reason for ending a turn stays in the conversation, where the model finds it in the next.
    toModel: heard.filter(({ to, kind }) => to === "model" || kind === "halted"),
    toUser: heard.filter(
      ({ to, kind }) => to === "user" || (kind === "blocked" && event === "PostToolBatch"),
    ),
  };
}

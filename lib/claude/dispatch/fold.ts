import type { EffectKind, FoldedEffects } from "@/domain/hooks/effect";
import type { HookRun } from "@/domain/hooks/run";
import type { Trigger } from "@/domain/hooks/selection";
import { effectsOf } from "./effects";

const beatenBy: Partial<Record<EffectKind, EffectKind[]>> = {
  blocked: ["halted"],
  asked: ["denied"],
  allowed: ["denied", "asked"],
  rewrote: ["denied", "rewrote"],
};

/** What came of an event. `runs` are in the order in which they ended. */
export function foldEffects({ clientVersion }: Trigger, runs: readonly HookRun[]): FoldedEffects {
  const alone = runs.map((run) => effectsOf(run, clientVersion));
  const byRun = alone.map((effects, place) =>
    effects.map((effect) => {
      const winner = (beatenBy[effect.kind] ?? [])
        .map((kind) => alone.findLastIndex((others) => others.some((other) => other.kind === kind)))
        .find((index) => index >= 0 && index !== place);
      return winner === undefined ? effect : { ...effect, overruledBy: winner };
    }),
  );
  const all = byRun.flat();
  return {
    byRun,
    stood: all.filter(({ overruledBy }) => overruledBy === undefined),
    toModel: all.filter(({ to, text }) => text && to === "model"),
    toUser: all.filter(({ to, text }) => text && to === "user"),
  };
}

import type { Effect, EffectKind } from "@/domain/hooks/effect";
import type { HookRun } from "@/domain/hooks/run";
import type { Has } from "./client";
import { saidBy } from "./said";

/** An effect, and the place of its run. */
interface Placed extends Effect {
  place: number;
}

/** The effect that won over another. With `unheard`, the loser's text reaches nobody. */
type Defeat = { by: Pick<Placed, "place"> | undefined; unheard?: boolean };

/** How one effect fares among all those of its event. */
type Contest = (effect: Placed, all: Placed[], context: { runs: readonly HookRun[]; has: Has }) => Defeat;

export const among =
  (...kinds: EffectKind[]) =>
  ({ kind }: Effect) =>
    kinds.includes(kind);

const decisions = ["denied", "deferred", "asked", "allowed"] as const;

const STANDS: Defeat = { by: undefined };

const toolCall: Contest = (effect, all) => {
  const [decision] = decisions.flatMap((kind) => all.findLast(among(kind)) ?? []);
  if (effect.kind === "rewrote")
    return { by: decision?.kind === "denied" ? decision : all.findLast(among("rewrote")) };
  if (effect.kind === "halted") return { by: undefined, unheard: effect !== all.findLast(among("halted")) };
  if (!among(...decisions)(effect) || effect === decision) return STANDS;
  return { by: effect.kind === decision?.kind ? undefined : decision, unheard: true };
};

/**
 * After each hook, an older client repeats the strongest decision that any has given in JSON. That wipes out an
 * exit 2, and the input that came with an earlier decision.
 */
const olderToolCall: Contest = (effect, all, context) => {
  const { runs, has } = context;
  const said = runs.map((run) => saidBy(run, has));
  const isExit = ({ kind, place }: Placed) => kind === "denied" && said[place]?.block?.byExit;
  const isWiped = ({ kind, place }: Placed) =>
    kind === "rewrote" && said[place]?.permission !== undefined && place < runs.length - 1;
  const [inJson] = decisions.flatMap(
    (kind) => all.findLast((one) => one.kind === kind && !isExit(one)) ?? [],
  );
  const left = all.filter((one) => !isWiped(one) && !(inJson && isExit(one)));

  if (isWiped(effect)) return { by: { place: runs.length - 1 } };
  if (inJson && isExit(effect)) return { by: inJson.kind === "denied" ? undefined : inJson, unheard: true };
  const denial = left.findLast(among("denied"));
  if (effect.kind === "halted" && denial) return { by: denial, unheard: true };
  return effect.kind === "denied" && !isExit(effect) ? STANDS : toolCall(effect, left, context);
};

/** The first hook to decide is obeyed, and the client waits for no other. */
const permission: Contest = (effect, all) => {
  const first = all.find(among("allowed", "denied"));
  return first && effect.place > first.place ? { by: first, unheard: true } : STANDS;
};

/** Within one answer, `continue: false` comes before a block. */
function firstEnding(all: Placed[]): Placed | undefined {
  const first = all.find(among("halted", "blocked"));
  return all.find(({ kind, place }) => kind === "halted" && place === first?.place) ?? first;
}

/** The first hook to refuse a prompt, or to end the turn, is the last that is heard. */
const prompt: Contest = (effect, all, { has }) => {
  const end = firstEnding(all);
  if (!end) return STANDS;
  const isShown = effect.kind === "message" && has("messages-with-refusals") && effect.place === end.place;
  // A refusal takes the prompt out of the conversation, and all that came with it.
  const isKept = end.kind === "halted" && effect.place < end.place;
  return effect === end || isShown || isKept ? STANDS : { by: end, unheard: true };
};

/** The client stops reading at the first `continue: false`. */
const toolResult: Contest = (effect, all) => {
  const halt = all.find(among("halted"));
  if (halt && effect !== halt && effect.place >= halt.place) return { by: halt, unheard: true };
  return {
    by:
      effect.kind === "rewrote"
        ? all.findLast(among("rewrote"))
        : effect.kind === "blocked"
          ? halt
          : undefined,
  };
};

/** A block ends the turn too, and the turn has only one reason for ending. */
const batch: Contest = (effect, all) => {
  const end = firstEnding(all);
  return among("halted", "blocked")(effect) && effect !== end ? { by: end, unheard: true } : STANDS;
};

/** A subagent that is halted has no next turn in which to hear anything. */
const subagentStop: Contest = (effect, all) => {
  const halt = all.findLast(among("halted"));
  return halt && among("halted", "blocked", "context")(effect) ? { by: halt, unheard: true } : STANDS;
};

/** The loser's reason still enters the conversation. */
const haltBeatsBlock: Contest = (effect, all) => ({
  by: effect.kind === "blocked" ? all.findLast(among("halted")) : undefined,
});

const contests = new Map<string, Contest>([
  [
    "PreToolUse",
    (effect, all, context) =>
      (context.has("exit-2-outranks") ? toolCall : olderToolCall)(effect, all, context),
  ],
  ["PermissionRequest", permission],
  ["UserPromptSubmit", prompt],
  ["UserPromptExpansion", prompt],
  ["PostToolUse", toolResult],
  ["PostToolBatch", batch],
  ["SubagentStop", subagentStop],
]);

export const contestOn = (event: string): Contest => contests.get(event) ?? haltBeatsBlock;

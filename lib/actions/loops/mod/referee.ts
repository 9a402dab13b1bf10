import { mkdirSync } from "node:fs";
import type { HookOutput } from "@/domain/loops/guard";
import type { Choice, HooksDone, ModStop, Opening, Ruling, StopResult } from "@/domain/loops/mod";
import { historyAround, loopsDrivenBy } from "@/lib/actions/loops/guard/judge";
import { putBack, wasCancelled } from "@/lib/actions/loops/guard/put-back";
import { type GuardContext, readSpool } from "@/lib/actions/loops/guard/referee";
import { readVersion } from "@/lib/actions/loops/guard/state";
import { askToYield, awaitTurn, demandTurn, endTurn, holdsTurn } from "@/lib/actions/loops/guard/turns";
import { type Candidate, candidateOfMod, guardFolder } from "@/lib/home/guard-files";
import { follow } from "./follow";
import { type FollowedLoop, holdOf, isHolding, type Loop, noteOn } from "./hold";
import { logChoice, takeStepAgain } from "./settle";
import { type StopHooks, stopHooksOf } from "./stop-hooks";

/** The mod, as its referee talks to it (domain/loops/mod.ts). A reply is undefined once it has gone on. */
export interface Mod {
  open(opening: Opening): Promise<HooksDone | undefined>;
  rule(ruling: Ruling): Promise<Choice | undefined>;
  /** Lets it go on. What is to be in the log is there. */
  dismiss(reply: Opening | Ruling): void;
}

interface Stopping extends ModStop {
  /** Its folder among the loop guard's. */
  run: string;
}

/** For a turn. No hook has begun yet, so none pays for it. Then the owner takes it, and a bystander goes without. */
const PATIENCE_MS = 30_000;

/** Sees all the hooks of one Stop through, by the loop guard's rules. */
export async function refereeStop(context: GuardContext, stop: Stopping, mod: Mod): Promise<void> {
  const { home } = context;
  await readSpool(context, Infinity);
  const history = historyAround(context, stop);
  const session = history.session(stop.sessionId);
  const hooks = session && stopHooksOf(context, history, session);
  if (!hooks?.unguarded.length) return mod.dismiss({ follows: false, isGuarded: hooks?.hasGuard });

  for (const folder of [stop.run, guardFolder(home, "turns")])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  const candidates = stop.paths.toSorted().map((path) => candidateOfMod(home, stop.run, path));
  try {
    const loops = await takeTurns(context, stop, candidates, hooks);
    if (loops.length === 0) return mod.dismiss({ follows: false });

    const running = mod.open({ follows: true });
    const followed = (
      await Promise.all(loops.map((loop) => seeThrough(context, stop, loop, running)))
    ).flat();
    const done = await running;
    if (!done) return;

    const isAlone = hooks.isOnlyOne && !done.hasOtherMods;
    const holding = followed.filter((loop) => isHolding(loop, done.result, isAlone));
    const others = followed.filter((loop) => !holding.includes(loop) && loop.state !== "left");
    for (const loop of others) logChoice(home, stop.sessionId, loop, "stop", {});
    const afterwards = historyAround(context, stop);
    const note = others.map((loop) => noteOn(afterwards, loop)).join(" ") || undefined;
    const hold = holdOf(afterwards, stop.sessionId, holding, isAlone);
    if (!hold) return mod.dismiss({ note });

    const choice = await mod.rule({ hold, note });
    for (const loop of holding) {
      if (choice && choice !== "stop") await takeStepAgain(loop);
      if (choice) logChoice(home, stop.sessionId, loop, choice, done.result);
    }
    mod.dismiss({});
  } finally {
    candidates.forEach(endTurn);
  }
}

/** Gives the loops that the hooks drive, and keeps the turn at their files alone. */
async function takeTurns(
  context: GuardContext,
  stop: Stopping,
  candidates: readonly Candidate[],
  { unguarded }: StopHooks,
): Promise<Loop[]> {
  const until = Date.now() + PATIENCE_MS;
  for (const candidate of candidates) await awaitTurn(candidate, until, () => askToYield(candidate));
  // A loop may have begun meanwhile.
  await readSpool(context, Infinity);

  const driven = unguarded.flatMap(({ hook, commandLine }) =>
    loopsDrivenBy(context, { ...stop, hook }).map((loop) => ({ ...loop, plugin: hook.plugin, commandLine })),
  );
  const loops: Loop[] = [];
  for (const candidate of candidates) {
    const loop = driven.find(({ file }) => file.path === candidate.path);
    if (!loop) endTurn(candidate);
    else loops.push({ ...loop, candidate, isForeign: loop.isForeign && stop.mayAct });
    if (loop && !loop.isForeign) await demandTurn(candidate, 0);
  }
  return loops;
}

/** Follows a loop's file while the hooks run, puts a foreign one back, and ends the turn. */
async function seeThrough(
  context: GuardContext,
  stop: Stopping,
  loop: Loop,
  running: Promise<HooksDone | undefined>,
): Promise<FollowedLoop[]> {
  const { candidate, isForeign } = loop;
  const before = readVersion(candidate.path, holdsTurn(candidate) ? candidate.copy : undefined);
  const { versions, haveEnded } = await follow(stop.run, candidate.path, before, running);
  if (!isForeign) {
    endTurn(candidate);
    return [];
  }

  if (versions.length > 1) await readSpool(context, Infinity);
  const done = haveEnded ? await running : undefined;
  const state = putBack(candidate, {
    versions,
    output: outputOf(done?.result),
    // The end of all hooks says nothing of when the loop's own ended.
    endedAt: versions.at(-1)?.at ?? before.at,
    watchedFrom: before.at,
    lastMessage: stop.lastMessage,
    wasCancelled: wasCancelled(historyAround(context, stop), candidate.path, new Date(before.at)),
  });
  const after = readVersion(candidate.path);
  endTurn(candidate);
  return [{ ...loop, versions, state, after }];
}

/** What the loop's hook may have given. While the answers are not in, that is a block. */
function outputOf({ block, additionalContext = [] }: StopResult = { block: "" }): HookOutput {
  const reason = block ?? additionalContext.join("\n");
  const hasAnswered = block !== undefined || additionalContext.length > 0;
  return {
    exitCode: 0,
    stdout: hasAnswered ? JSON.stringify({ decision: "block", reason }) : "",
    stderr: "",
  };
}

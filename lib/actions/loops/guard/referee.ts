import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Lapse, Prevention } from "@/domain/loops/guard";
import { timeoutMsOf } from "@/lib/claude/loops/plugin-hook";
import type { UnscopedLoop } from "@/lib/findings/analysis/loops/guard";
import { beginningOf, type Candidate, candidatesOf, rewriteOutput } from "@/lib/home/guard-files";
import { spoolObservation } from "@/lib/home/spool";
import { statOf } from "@/lib/platform/files";
import type { Context } from "@/lib/runtime/context";
import type { Scheduler } from "@/lib/runtime/scheduler";
import { historyAround, loopsDrivenBy, type Stopping } from "./judge";
import { putBack, wasCancelled } from "./put-back";
import { hasStepped } from "./put-back-plan";
import { readVersion } from "./state";
import { awaitTurn, demandTurn, endTurn } from "./turns";
import { type WatchedRun, watchHook } from "./watch";
import { withholdBlock } from "./withhold";

export interface GuardedRun extends Stopping {
  /** Its folder. */
  run: string;
  lastMessage: string;
  /** Tells hooks/guard.sh whether to run a hook that waits, and later what exit code to give. */
  rule(ruling: "run" | "skip" | "pass" | number): void;
}

export type GuardContext = Context & Scheduler;
type Loop = UnscopedLoop & { candidate: Candidate };

/** For the log. Past this, we decide by what it has. */
const LOG_PATIENCE_MS = 5000;
/** For a ruling to reach the client. */
const MARGIN_MS = 150;
/** How long each waits for its turn, of the hook's timeout. Then the owner takes it, and a bystander goes without. */
const ownersPatience = (timeoutMs: number) => Math.min(timeoutMs / 50, 5000);
const bystandersPatience = (timeoutMs: number) => Math.min(timeoutMs / 2, 60_000);
/** On a busy machine a bystander's referee is slow to yield, and to go on without it costs the owner an iteration. */
const ownersSpare = (timeoutMs: number) => Math.min(timeoutMs / 3, 20_000);

/** Sees one run of a plugin's Stop hook through, which has begun already unless it waits for its turn. */
export async function referee(context: GuardContext, guarded: GuardedRun): Promise<void> {
  const { run, rule } = guarded;
  const candidates = candidatesOf(context.home, run);
  const [began, timeoutMs] = [beginningOf(run), timeoutMsOf(guarded.hook)];
  const deadline = began + timeoutMs - MARGIN_MS;
  const waits = statOf(join(run, "waits")) !== undefined;

  let loops: Loop[] = [];
  const foreign = () => loops.filter(({ isForeign }) => isForeign);
  const watch = () => watchHook(run, candidates, () => foreign().length > 0);
  const judge = () => loopsAmong(context, guarded, candidates, deadline);

  try {
    const watching = waits ? undefined : watch();
    loops = await judge();
    const unrelated = candidates.filter((one) => !loops.some(({ candidate }) => candidate === one));
    unrelated.forEach(endTurn);

    if (waits && loops.length > 0) {
      if (!(await takeTurns(loops, began, timeoutMs))) {
        for (const loop of loops) report(context, guarded, loop, { hookRan: false, lapse: "skipped" });
        rule("skip");
        await watch();
        return;
      }
      // A loop may have begun or ended meanwhile.
      if (loops.some(hasChangedHands)) loops = await judge();
    }
    if (waits) rule("run");
    if (foreign().length === 0) rule("pass");

    const watched = await (watching ?? watch());
    for (const candidate of unrelated) remember(candidate, watched);
    const lostTime = waits && watched.output.exitCode > 128 && watched.endedAt > deadline;
    if (foreign().length > 0 && !watched.isQuiet) {
      await settle(context, guarded, foreign(), { ...watched, began, deadline, lostTime });
    }
  } finally {
    candidates.forEach(endTurn);
  }
}

async function loopsAmong(
  context: GuardContext,
  stopping: Stopping,
  candidates: readonly Candidate[],
  deadline: number,
): Promise<Loop[]> {
  await readSpool(context, deadline);
  const asFound = candidates.flatMap(({ path, copy }) => readVersion(path, copy).file ?? []);
  return loopsDrivenBy(context, stopping, asFound).flatMap((loop) => {
    const candidate = candidates.find(({ path }) => path === loop.file.path);
    return candidate ? { ...loop, candidate } : [];
  });
}

function hasChangedHands({ file, candidate }: Loop): boolean {
  const now = readVersion(candidate.path, candidate.copy).file;
  return (
    now?.terms !== file.terms || now.prompt !== file.prompt || Number(now.progress) < Number(file.progress)
  );
}

export async function readSpool({ update }: GuardContext, until: number): Promise<void> {
  const patience = Math.min(until - Date.now(), LOG_PATIENCE_MS);
  if (patience > 0) await Promise.race([update("spool"), sleep(patience, undefined, { ref: false })]);
}

async function takeTurns(loops: readonly Loop[], began: number, timeoutMs: number): Promise<boolean> {
  for (const { candidate, isForeign } of loops) {
    if (!isForeign) await demandTurn(candidate, began + ownersPatience(timeoutMs), ownersSpare(timeoutMs));
    else if (!(await awaitTurn(candidate, began + bystandersPatience(timeoutMs)))) return false;
  }
  return true;
}

/** So that the shell does not ask again. A file whose prompt the hook has fed back may yet prove to be its loop. */
function remember({ path, verdict }: Candidate, { versions, output }: WatchedRun): void {
  const [first] = versions.get(path) ?? [];
  const files = first?.file ? [first.file] : [];
  if (!first?.bytes?.length || withholdBlock(output, { files, hasStepped: false })) return;
  mkdirSync(dirname(verdict), { recursive: true });
  writeFileSync(verdict, "");
}

/** After a bystander's hook: withholds the loops' block, puts their state back, and logs that. */
async function settle(
  context: GuardContext,
  guarded: GuardedRun,
  loops: readonly Loop[],
  watched: WatchedRun & { began: number; deadline: number; lostTime: boolean },
): Promise<void> {
  const { output, hasYielded, lostTime } = watched;
  const versionsOf = ({ file }: Loop) => watched.versions.get(file.path) ?? [];
  const withheld = withholdBlock(output, {
    files: loops.flatMap(versionsOf).flatMap(({ file }) => file ?? []),
    hasStepped: loops.map(versionsOf).some(hasStepped),
  });

  if (loops.some((loop) => versionsOf(loop).length > 1)) await readSpool(context, watched.deadline);
  const history = historyAround(context, guarded);
  for (const loop of loops) {
    const state = putBack(loop.candidate, {
      ...watched,
      versions: versionsOf(loop),
      lastMessage: guarded.lastMessage,
      wasCancelled: wasCancelled(history, loop.file.path, new Date(watched.began)),
    });
    endTurn(loop.candidate);
    const lapses: (Lapse | false)[] = [
      state === "unsure" && "state",
      (hasYielded || lostTime) && "interrupted",
      !!withheld?.doubtful && "mixed",
    ];
    const lapse = lapses.find((one) => one !== false);
    if (!withheld && !lapse && state === "left") continue;
    const alsoWithheld = withheld?.doubtful || undefined;
    report(context, guarded, loop, {
      hookRan: true,
      statePutBack: state === "restored",
      lapse,
      alsoWithheld,
    });
  }

  const given = hasYielded ? { exitCode: 0, stdout: "", stderr: "" } : withheld?.output;
  if (given) rewriteOutput(guarded.run, given);
  guarded.rule(given?.exitCode ?? "pass");
}

function report(
  { home }: Context,
  { sessionId, hook }: Stopping,
  { owner, file }: Loop,
  how: Partial<Prevention>,
) {
  const { plugin, command } = hook;
  const data = { owner, plugin, stateFile: file.path, prompt: file.prompt, command, ...how };
  spoolObservation(home, sessionId, { kind: "hijack.prevented", data });
}

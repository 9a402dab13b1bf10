import type { EventOf } from "@/lib/events/event";
import type { History } from "@/lib/events/history";
import type { Loop } from "@/lib/events/loop";
import { isOwnLoop } from "@/lib/events/own-loop";
import { REPORT_LAG_MS, type Start, soundsLikeLoop, startOfLoop, startsIn } from "./loop-starts";
import { carries, flagValue, gist } from "./prompt-text";
import { shared } from "./shared";
import { type Block, isFreeStop } from "./turns";

/** One loop from start to end, known from its state file, from the command that started it, or from both. */
export interface LoopRun {
  loop?: Loop;
  start?: Start;
  owner: string | null;
  startedAt: Date;
  maxIterations: number | null;
  completionPromise: string | null;
  /** The Stops that it blocked, in any session. */
  blocks: Block[];
}

/** Works out which loop, if any, each of a work tree's blocks belongs to. */
export const loopRuns = shared(findRuns);

function findRuns(history: History): LoopRun[] {
  const blocks = history.events(["stop.block"]).filter(({ agentId }) => agentId === null);
  const filed = history.loops.map((loop) => fromFile(loop, startOfLoop(history, loop)));
  if (blocks.length === 0) return filed;

  const unfiled = startsIn(history).filter((start) => start.form !== "prompt" && !filed.some(isFrom(start)));
  const runs = [...filed, ...unfiled.map(fromCommand)].sort((a, b) => +b.startedAt - +a.startedAt);

  /** When each text first blocked a session with no loop to account for it: it is an ordinary hook's. */
  const ordinarySince = new Map<string, Date>();
  for (const block of blocks) {
    const since = ordinarySince.get(block.data.reason);
    const candidates = runs.filter(
      (run) => wasRunning(run, block) && couldReach(run, block) && feeds(run, block) && (run.loop || !since),
    );
    const run = ownRun(history, candidates, block) ?? candidates.find(({ loop }) => loop) ?? candidates[0];
    if (run) run.blocks.push(block);
    else if (!since) ordinarySince.set(block.data.reason, block.at);
  }
  return runs.filter((run) => run.loop || (run.start && isLoopCommand(run.start, run.blocks))).reverse();
}

function fromFile(loop: Loop, found: Start | undefined): LoopRun {
  const start = loop.declaredOwner === null || loop.declaredOwner === found?.sessionId ? found : undefined;
  const { startedAt, maxIterations, completionPromise } = loop;
  const owner = loop.declaredOwner ?? start?.sessionId ?? null;
  return { loop, start, owner, startedAt, maxIterations, completionPromise, blocks: [] };
}

const fromCommand = (start: Start): LoopRun => ({
  start,
  owner: start.sessionId,
  startedAt: start.event.at,
  maxIterations: Number(flagValue(start.text, "max-iterations")) || null,
  completionPromise: flagValue(start.text, "completion-promise") ?? null,
  blocks: [],
});

const isFrom = (start: Start) => (run: LoopRun) => run.start?.event.id === start.event.id;

const wasRunning = ({ startedAt, loop }: LoopRun, { at }: EventOf<string>) =>
  startedAt <= at && (!loop?.endedAt || at.getTime() <= loop.endedAt.getTime() + REPORT_LAG_MS);

/** Our hook drives our loops alone, and each in its owner alone. */
function couldReach({ loop, start }: LoopRun, { sessionId, data: { command } }: Block): boolean {
  if (loop && isOwnLoop(loop)) return sessionId === loop.declaredOwner && (!command || isOurs(command));
  if (!loop && start?.name === "/hookscope:loop") return sessionId === start.sessionId;
  return !isOurs(command ?? "");
}

const isOurs = (command: string) => command.includes("/hookscope/record.sh");

/** Whether a block's text is this loop's prompt. */
function feeds({ loop, start }: LoopRun, { data: { reason, command } }: Block): boolean {
  if (!loop && start?.form === "script")
    return gist(reason).length >= 8 && gist(start.text).includes(gist(reason));
  const match = carries(reason, loop?.prompt ?? start?.text ?? "");
  const mayBeLoopHook = command === undefined || /plugin/i.test(command) || soundsLikeLoop(command);
  return match === "whole" || (match === "somewhere" && mayBeLoopHook);
}

/** Two loops can share a prompt. A session's block is its own loop's, unless that one had ended. */
function ownRun(history: History, candidates: readonly LoopRun[], block: Block): LoopRun | undefined {
  const own = candidates.filter(({ owner }) => owner === block.sessionId);
  const run = own.find(({ loop }) => loop) ?? own[0];
  if (!run || run.loop || run === candidates[0] || block.sessionId === null) return run;

  const since = { sessionId: block.sessionId, from: run.startedAt, to: block.at };
  const steps = history.events(["Stop", "stop.block", "UserPromptSubmit"], since);
  const stoppedFreely = steps.slice(0, -2).some((_, index) => isFreeStop(steps, index));
  return stoppedFreely ? undefined : run;
}

/** With no state file to go by, a command is a loop's if it says so, is a plugin's, or keeps blocking. */
const isLoopCommand = ({ loopLike, name }: Start, blocks: readonly Block[]) =>
  blocks.length > 0 &&
  (loopLike ||
    (name.includes(":") && blocks.every(({ data }) => /plugin/i.test(data.command ?? "plugin"))) ||
    blocks.some(
      ({ sessionId }, index) =>
        sessionId === blocks[index - 1]?.sessionId && sessionId === blocks[index - 2]?.sessionId,
    ));

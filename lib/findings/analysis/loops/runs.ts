import { WITHHELD } from "@/domain/cleanup/retention";
import { groupBy } from "@/domain/collections";
import type { EventOf } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import type { Loop } from "@/domain/loops/loop";
import { loopWords } from "@/domain/loops/openings";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { shared } from "@/lib/findings/analysis/shared";
import { type Block, hookBlocks, isFreeStop } from "@/lib/findings/analysis/turns";
import { carries, flagValue, gist } from "./prompt-text";
import {
  commandsAndScriptsIn,
  REPORT_LAG_MS,
  SETUP_MS,
  type Start,
  soundsLikeLoop,
  startOfLoop,
} from "./starts";
import { wordIndex } from "./word-index";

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

/** Every loop that has a state file or has blocked somebody, oldest first. */
export const loopRuns = shared((history) =>
  everyRun(history).filter(({ loop, start, blocks }) => loop || (start && isLoopCommand(start, blocks))),
);

/** The same, with the commands that may have started a loop which was gone before its first Stop. */
export function loopAttempts(history: History): LoopRun[] {
  const filed = groupBy(history.loops, ({ owner }) => owner);
  // On old clients a command has the model run a script, and the state file is put down to that.
  const isFiled = ({ sessionId, text, event }: Start) =>
    filed
      .get(sessionId)
      ?.some(
        ({ prompt, startedAt }) => Math.abs(+startedAt - +event.at) < SETUP_MS && gist(prompt) === gist(text),
      );
  return everyRun(history).filter(
    ({ loop, start }) =>
      loop || (start?.form === "command" && start.loopLike && gist(start.text) && !isFiled(start)),
  );
}

export const isRalph = ({ loop, start }: LoopRun) =>
  /[/:]ralph-loop(?:\.local\.md)?$/.test(loop?.path ?? start?.name ?? "");

const everyStart = shared((history) => commandsAndScriptsIn(history, {}));

/** Whether any of these blocks has the words of some loop or command. It reads no other block. */
export function mayAnyBeFed(history: History, blocks: readonly Block[]): boolean {
  const filed = history.loops.map((loop) => ({ ...loop, loop, blocks: [] }));
  const feeding = feeders([...filed, ...everyStart(history).map(fromCommand)]);
  return blocks.some((block) => feeding(block).length > 0);
}

/** Works out which loop, if any, each of a work tree's blocks belongs to. */
const everyRun = shared((history): LoopRun[] => {
  const blocks = hookBlocks(history);
  // Only its words tell a loop's blocks from any other hook's.
  const filed = history.loops
    .filter(({ prompt }) => prompt !== WITHHELD)
    .map((loop) => fromFile(history, loop));
  const taken = new Set(filed.map(({ start }) => start?.event.id));
  const starts =
    blocks.length > 0 ? everyStart(history) : commandsAndScriptsIn(history, { mentioning: loopWords });
  const unfiled = starts.filter(({ event }) => !taken.has(event.id));
  const runs = [...filed, ...unfiled.map(fromCommand)].sort(newestFirst);
  const feeding = feeders(runs);
  const hadEnded = endings(history);

  /** Texts that have blocked a session with no loop to common for them: they are an ordinary hook's. */
  const ordinary = new Set<string>();
  for (const block of blocks) {
    const { reason, cwd } = block.data;
    const candidates = feeding(block).filter(
      (run) => wasRunning(run, block) && couldReach(run, block) && (run.loop || !ordinary.has(reason)),
    );
    // Two loops can share a prompt. A session's block is its own loop's, unless that one had ended.
    const own = candidates.filter(({ owner }) => owner === block.sessionId);
    const run =
      own.find(({ loop }) => loop) ??
      (own[0] && (own[0] === candidates[0] || !hadEnded(own[0], block)) ? own[0] : undefined) ??
      candidates.find(({ loop }) => loop && loop.folder === cwd) ??
      candidates.find(({ loop }) => loop) ??
      candidates[0];
    if (run) run.blocks.push(block);
    else ordinary.add(reason);
  }
  return runs.reverse();
});

const newestFirst = (a: LoopRun, b: LoopRun) => +b.startedAt - +a.startedAt;

function fromFile(history: History, loop: Loop): LoopRun {
  const { declaredOwner, startedAt, maxIterations, completionPromise } = loop;
  const found = startOfLoop(history, loop);
  // Some plugins name their file after a process or a terminal, which makes nobody its owner.
  const namesNobody = declaredOwner === null || !(isOwnLoop(loop) || history.session(declaredOwner));
  const start = namesNobody || declaredOwner === found?.sessionId ? found : undefined;
  const owner = start?.sessionId ?? declaredOwner;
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

const wasRunning = ({ startedAt, loop }: LoopRun, { at }: EventOf<string>) =>
  startedAt <= at && (!loop?.endedAt || at.getTime() <= loop.endedAt.getTime() + REPORT_LAG_MS);

/** Our hook drives our loops alone, and each in its owner alone. */
function couldReach({ loop, start }: LoopRun, { sessionId, data: { command } }: Block): boolean {
  if (loop && isOwnLoop(loop)) return sessionId === loop.declaredOwner && (!command || isOurs(command));
  if (!loop && start?.name === "/hookscope:loop") return sessionId === start.sessionId;
  return !isOurs(command ?? "");
}

const isOurs = (command: string) => command.includes("/hookscope/record.sh");

/** Returns a function from a block to the loops whose words it has, newest first. */
function feeders(runs: readonly LoopRun[]): (block: Block) => LoopRun[] {
  const isScript = ({ loop, start }: LoopRun) => !loop && start?.form === "script";
  const phraseOf = ({ loop, start }: LoopRun) => gist(loop?.cue || (loop?.prompt ?? start?.text ?? ""));
  const scripts = [...groupBy(runs.filter(isScript), phraseOf)];
  const phrases = [
    ...groupBy(
      runs.filter((run) => !isScript(run)),
      phraseOf,
    ),
  ];
  const phrasesIn = wordIndex(phrases, ([phrase]) => phrase);
  const known = new Map<string, LoopRun[]>();

  function find({ reason, command }: Block["data"]): LoopRun[] {
    const text = gist(reason);
    const mayBeLoopHook = command === undefined || /plugin/i.test(command) || soundsLikeLoop(command);
    const quoted = phrasesIn(text).filter(([phrase]) => {
      const match = carries(reason, phrase);
      return match === "whole" || (match === "somewhere" && mayBeLoopHook);
    });
    const quoting = scripts.filter(([script]) => text.length >= 8 && script.includes(text));
    return [...quoted, ...quoting].flatMap(([, runs]) => runs).sort(newestFirst);
  }
  return ({ data }) => {
    const key = `${data.command}\0${data.reason}`;
    const found = known.get(key) ?? find(data);
    known.set(key, found);
    return found;
  };
}

/** Returns a function that says whether a loop's owner had been let go before this block. */
function endings(history: History): (run: LoopRun, block: Block) => boolean {
  const freeStops = new Map<string, Date[]>();
  function freeStopsOf(sessionId: string): Date[] {
    const steps = history.rows(["Stop", "stop.block", "UserPromptSubmit"], { sessionId });
    return steps.filter((_, index) => isFreeStop(history, steps, index)).map(({ at }) => at);
  }
  return ({ startedAt }, { sessionId, at }) => {
    const stops = freeStops.get(sessionId ?? "") ?? freeStopsOf(sessionId ?? "");
    freeStops.set(sessionId ?? "", stops);
    return stops.some((stop) => startedAt <= stop && stop < at);
  };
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

import { groupBy, sum, unique } from "@/domain/collections";
import type { EventOf, EventRow } from "@/domain/events/event";
import type { History } from "@/domain/findings/history";
import { isGoalOf } from "@/domain/hooks/goal";
import { isOver } from "@/domain/sessions/session";
import { fileChangingTools, filesChangedBy } from "./files/changed";
import { shared } from "./shared";

export type Block = EventOf<"stop.block">;
type Blocks = readonly [Block, ...Block[]];

type Step = Pick<EventRow, "id" | "at" | "kind" | "sessionId">;

export const stopBlocks = shared((history) =>
  history.events(["stop.block"]).filter(({ agentId }) => agentId === null),
);

/** Those of somebody's hook. The client's own `/goal` is meant to block until it is met. */
export const hookBlocks = shared((history) => {
  const sessions = new Map([...blocksBySession(history).keys()].map((id) => [id, history.session(id ?? "")]));
  return stopBlocks(history).filter(
    ({ sessionId, data }) => !isGoalOf(sessions.get(sessionId), data.command),
  );
});

const blocksBySession = shared((history) => groupBy(stopBlocks(history), ({ sessionId }) => sessionId));

/** The client can take this long to write a hook's answer to the transcript. */
export const ANSWER_LAG_MS = 5000;

/** Whether, among one session's Stops, blocks and prompts, this one is a Stop that no hook blocked. */
export const isFreeStop = (history: History, steps: readonly Step[], index: number): boolean =>
  steps[index]?.kind === "Stop" && steps[index + 1]?.kind !== "stop.block" && !isLate(history, steps, index);

/**
 * Our recorder and the hook that blocks run side by side, so a Stop can be timed after its own block. That block
 * then has no Stop ahead of it but another late one, and the model has not yet answered it.
 */
function isLate(history: History, steps: readonly Step[], index: number): boolean {
  for (let place = index; steps[place]?.kind === "Stop"; place -= 2) {
    const [block, stop] = [steps[place - 1], steps[place]];
    if (block?.kind !== "stop.block" || !stop || isAnswered(history, block, stop.at)) return false;
  }
  return true;
}

/** Without a transcript there are no replies to go by, and only time tells. */
const isAnswered = (history: History, { sessionId, at }: Step, by: Date): boolean =>
  +by - +at >= ANSWER_LAG_MS ||
  history
    .rows(["model.reply"], { sessionId: sessionId ?? "", from: at, to: by })
    .some((reply) => reply.agentId === null && reply.at > at);

const turnEnds = [
  "Stop",
  "stop.override",
  "UserPromptSubmit",
  "Interrupt",
  "StopFailure",
  "SessionEnd",
] as const;

export interface Aftermath {
  filesChanged: string[];
  tokens: number;
  lastReply?: EventOf<"model.reply">;
  /** What ended the turn that the last block began, once that is certain. */
  freedBy?: Step;
}

interface Stretch {
  from: Date;
  /** Absent while it lasts. */
  to?: Date;
}

/** The times in which a session worked because of these blocks: from each, until it stopped or was told something else. */
function stretchesAfter(history: History, sessionId: string, blocks: Blocks) {
  const from = new Date(+blocks[0].at - ANSWER_LAG_MS);
  const steps: Step[] = [
    ...history.rows(turnEnds, { sessionId, from }).filter(({ agentId }) => agentId === null),
    ...(blocksBySession(history).get(sessionId) ?? []).filter(({ at }) => at >= from),
  ].sort((a, b) => +a.at - +b.at || a.id - b.id);
  const places = new Map(steps.map(({ id }, index) => [id, index]));

  const ends = blocks.map((block) => {
    const after = (places.get(block.id) ?? 0) + 1;
    const isEnd = (step: Step, index: number) =>
      step.kind === "Stop"
        ? isFreeStop(history, steps, index)
        : step.at > block.at || step.kind === "stop.override";
    return steps.slice(after, after + 8).find((step, nth) => isEnd(step, after + nth));
  });
  const end = ends.at(-1);

  // One block ends the work of the one before, so a loop of any length is one stretch.
  const stretches: Stretch[] = [];
  blocks.forEach(({ at }, nth) => {
    const [last, to] = [stretches.at(-1), ends[nth]?.at ?? end?.at];
    if (!last || (last.to && last.to < at)) stretches.push({ from: at, to });
    else if (last.to && !(to && to < last.to)) last.to = to;
  });
  return { stretches, end, isLatest: end === steps.at(-1) };
}

const tokensIn = (history: History, sessionId: string, stretches: readonly Stretch[]) =>
  sum(stretches.map(({ from, to }) => history.replyTokens(sessionId, from, to)));

export const tokensAfter = (history: History, sessionId: string, blocks: Blocks): number =>
  tokensIn(history, sessionId, stretchesAfter(history, sessionId, blocks).stretches);

/** What a session did because of these blocks. */
export function aftermathOf(history: History, sessionId: string, blocks: Blocks): Aftermath {
  const { stretches, end, isLatest } = stretchesAfter(history, sessionId, blocks);
  const all = { sessionId, from: blocks[0].at, to: end?.at };
  const isDuring = ({ at }: EventRow) => stretches.some(({ from, to }) => from <= at && !(to && to < at));
  const edits = history.rows(["PostToolUse"], { ...all, tools: fileChangingTools }).filter(isDuring);
  let lastReply: EventRow | undefined;
  for (const stretch of stretches.toReversed()) {
    lastReply ??= history.rows(["model.reply"], { sessionId, ...stretch, latest: 1 })[0];
  }

  const over = isOver(history.session(sessionId)?.status ?? "unknown");
  const mayYetBeBlocked = isLatest && end?.kind === "Stop" && +history.now - +end.at < ANSWER_LAG_MS;
  return {
    filesChanged: unique(edits.flatMap((call) => filesChangedBy(history, call))),
    tokens: tokensIn(history, sessionId, stretches),
    lastReply: lastReply && history.event("model.reply", lastReply.id),
    // Old clients leave no trace of a last Stop in a `-p` session's transcript.
    freedBy: over ? (end ?? lastReply) : mayYetBeBlocked ? undefined : end,
  };
}

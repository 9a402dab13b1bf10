import { groupBy } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { isOver } from "@/domain/sessions/session";
import { ANSWER_LAG_MS, type Block } from "@/lib/findings/analysis/turns";

/** So many blocks in one turn, with the same words, are getting nowhere. */
const RUNAWAY_BLOCKS = 25;

const turnEnds = ["stop.override", "UserPromptSubmit", "Interrupt", "StopFailure"];

export interface Streak {
  sessionId: string;
  blocks: [Block, ...Block[]];
  /** Its turn has not ended. */
  isGoing: boolean;
}

/** The turns in which some of these blocks kept saying the same, the one that was last blocked at the end. */
export const streaksIn = (history: History, blocks: readonly Block[]): Streak[] =>
  [...groupBy(blocks, ({ sessionId, data }) => `${sessionId} ${data.reason}`).values()]
    .filter((alike) => alike.length >= RUNAWAY_BLOCKS)
    .flatMap((alike) => byTurn(history, alike))
    .filter(({ blocks }) => blocks.length >= RUNAWAY_BLOCKS)
    .sort((a, b) => Number(a.blocks.at(-1)?.at) - Number(b.blocks.at(-1)?.at));

function byTurn(history: History, alike: Streak["blocks"]): Streak[] {
  const sessionId = alike[0].sessionId ?? "";
  const steps = history
    .rows(["model.reply", "Stop", "stop.block", ...turnEnds], { sessionId, from: alike[0].at })
    .filter(({ agentId }) => agentId === null);

  const turnOf = new Map<number, number>();
  let turn = 0;
  let slowestMs = 0;
  // Our recorder may time a Stop after its block, so it is the reply before them that pairs the two.
  let sinceReply: { stop?: Date; isBlocked?: boolean } = {};
  for (const { id, kind, at } of steps) {
    if (kind === "Stop") sinceReply.stop = at;
    else if (kind === "stop.block") {
      turnOf.set(id, turn);
      sinceReply.isBlocked = true;
      slowestMs = Math.max(slowestMs, +at - +(sinceReply.stop ?? at));
    } else {
      if (kind !== "model.reply" || (sinceReply.stop && !sinceReply.isBlocked)) turn++;
      sinceReply = {};
    }
  }
  const { stop, isBlocked } = sinceReply;
  if (stop && !isBlocked && +history.now - +stop >= slowestMs + ANSWER_LAG_MS) turn++;

  const isThere = !isOver(history.session(sessionId)?.status ?? "unknown");
  return Array.from(
    groupBy(alike, ({ id }) => turnOf.get(id)),
    ([itsTurn, blocks]) => ({ sessionId, blocks, isGoing: isThere && itsTurn === turn }),
  );
}

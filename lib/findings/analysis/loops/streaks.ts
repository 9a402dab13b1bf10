import { groupBy } from "@/domain/collections";
import type { History } from "@/domain/findings/history";
import { isOver } from "@/domain/sessions/session";
import { ANSWER_LAG_MS, type Block, isFreeStop } from "@/lib/findings/analysis/turns";

/** So many blocks in one turn, with the same words, are getting nowhere. */
const RUNAWAY_BLOCKS = 25;

const stepKinds = ["Stop", "stop.block", "stop.override", "UserPromptSubmit", "Interrupt", "StopFailure"];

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
    .rows(stepKinds, { sessionId, from: new Date(+alike[0].at - ANSWER_LAG_MS) })
    .filter(({ agentId }) => agentId === null);

  const turnOf = new Map<number, number>();
  let turn = 0;
  let slowestMs = 0;
  steps.forEach(({ id, kind, at }, index) => {
    const before = steps[index - 1];
    if (kind === "stop.block") {
      turnOf.set(id, turn);
      if (before?.kind === "Stop") slowestMs = Math.max(slowestMs, +at - +before.at);
    } else if (kind !== "Stop") turn++;
    else {
      const mayYetBeBlocked = index === steps.length - 1 && +history.now - +at < slowestMs + ANSWER_LAG_MS;
      if (isFreeStop(steps, index) && !mayYetBeBlocked) turn++;
    }
  });

  const isThere = !isOver(history.session(sessionId)?.status ?? "unknown");
  return Array.from(
    groupBy(alike, ({ id }) => turnOf.get(id)),
    ([itsTurn, blocks]) => ({ sessionId, blocks, isGoing: isThere && itsTurn === turn }),
  );
}

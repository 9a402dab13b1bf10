import { sum, unique } from "@/domain/collections";
import type { EventOf, EventRow } from "@/domain/events/event";
import { fileEditingTools } from "@/domain/events/payload";
import type { History } from "@/domain/findings/history";
import { isOver } from "@/domain/sessions/session";

export type Block = EventOf<"stop.block">;

/** The client can take this long to write a hook's answer to the transcript. */
const ANSWER_LAG_MS = 5000;

/** Our recorder and the hook that blocks run side by side, so a Stop can be timed just after its block. */
const SIDE_BY_SIDE_MS = 30;

/** Whether, among one session's Stops, blocks and prompts, this one is a Stop that no hook blocked. */
export function isFreeStop(steps: readonly Pick<EventRow, "kind" | "at">[], index: number): boolean {
  const [before, step, after] = [steps[index - 1], steps[index], steps[index + 1]];
  if (step?.kind !== "Stop" || after?.kind === "stop.block") return false;
  const blockHasNoStop = before?.kind === "stop.block" && steps[index - 2]?.kind !== "Stop";
  return !(blockHasNoStop && +step.at - +before.at < SIDE_BY_SIDE_MS);
}

const turnEnds = [
  "Stop",
  "stop.block",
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
  freedBy?: EventRow;
}

/** What a session did because of these blocks: from each, until it stopped or was told something else. */
export function aftermathOf(
  history: History,
  sessionId: string,
  blocks: readonly [Block, ...Block[]],
): Aftermath {
  const since = { sessionId, from: new Date(+blocks[0].at - ANSWER_LAG_MS) };
  const steps = history.rows(turnEnds, since).filter(({ agentId }) => agentId === null);
  const places = new Map(steps.map(({ id }, index) => [id, index]));

  const stretches = blocks.map((block) => {
    const after = (places.get(block.id) ?? 0) + 1;
    const ends = (step: EventRow, index: number) =>
      step.kind === "Stop" ? isFreeStop(steps, index) : step.at > block.at || step.kind === "stop.override";
    const offset = steps.slice(after, after + 8).findIndex((step, nth) => ends(step, after + nth));
    return { from: block.at, end: offset < 0 ? undefined : steps[after + offset] };
  });
  const end = stretches.at(-1)?.end;
  function during(rows: readonly EventRow[]): EventRow[] {
    let nth = 0;
    return rows.filter(({ at }) => {
      while (Number(stretches[nth]?.end?.at) < +at) nth++;
      return Number(stretches[nth]?.from) <= +at;
    });
  }

  const all = { sessionId, from: blocks[0].at, to: end?.at };
  const edits = during(history.rows(["PostToolUse"], { ...all, tools: fileEditingTools }));
  const replies = during(history.rows(["model.reply"], all));

  const over = isOver(history.session(sessionId)?.status ?? "unknown");
  const mayYetBeBlocked =
    end === steps.at(-1) && end?.kind === "Stop" && +history.now - +end.at < ANSWER_LAG_MS;
  const lastReply = replies.at(-1);
  return {
    filesChanged: unique(edits.flatMap(({ file }) => file ?? [])),
    tokens: sum(replies.map(({ tokens }) => tokens)),
    lastReply: lastReply && history.event("model.reply", lastReply.id),
    // Old clients leave no trace of a last Stop in a `-p` session's transcript.
    freedBy: over ? (end ?? lastReply) : mayYetBeBlocked ? undefined : end,
  };
}

import type { Row, Span } from "./rows";

const turnEnds = new Set(["Stop", "StopFailure", "Interrupt"]);
const work = new Set(["PreToolUse", "PostToolUse", "PostToolUseFailure", "model.reply", "stop.block"]);

export interface Iteration extends Span {
  foreign: boolean;
}

/** A turn runs from a prompt to its last Stop. Each block inside it begins an iteration. */
export function toBands(rows: Row[]): { turns: Span[]; iterations: Iteration[] } {
  const turns: Span[] = [];
  const iterations: Iteration[] = [];
  let iteration: Iteration | undefined;
  let blocks = { own: 0, foreign: 0 };

  for (const { head, end, captured } of rows) {
    if (head.agentId !== null) continue;
    if (head.kind === "UserPromptSubmit") {
      turns.push({ start: head.at, end, head, title: `Turn ${turns.length + 1}` });
      iteration = undefined;
      blocks = { own: 0, foreign: 0 };
    } else if (work.has(head.kind) || turnEnds.has(head.kind)) {
      for (const band of [turns.at(-1), iteration]) if (band) band.end = Math.max(band.end, end);
    }
    if (head.kind === "stop.block") {
      // A session's own prompt was its first iteration; a victim's was none of the loop's.
      const title = captured ? `Foreign iteration ${++blocks.foreign}` : `Iteration ${++blocks.own + 1}`;
      iteration = { start: head.at, end, head, title, foreign: captured };
      iterations.push(iteration);
    }
  }
  return { turns, iterations };
}

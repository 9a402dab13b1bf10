import type { Outline } from "@/domain/events/timeline";
import { inOrder } from "./outlines";
import type { Edits } from "./reduction";
import { lastBefore, type Row, type Span } from "./rows";
import type { SortedList } from "./sorted-list";

const partsOfTurn = new Set([
  ...["PreToolUse", "PostToolUse", "PostToolUseFailure", "model.reply", "stop.block"],
  ...["Stop", "StopFailure", "Interrupt"],
]);

export interface Iteration extends Span {
  foreign: boolean;
  /** Those of its turn so far. */
  blocks: { own: number; foreign: number };
}

/** A turn runs from a prompt to its last Stop. Each block inside it begins an iteration. */
export interface Bands {
  turns: SortedList<Span>;
  iterations: SortedList<Iteration>;
}

function bandsAround({ turns, iterations }: Bands, event: Outline) {
  const turn = lastBefore(turns.items, event);
  const last = lastBefore(iterations.items, event);
  return { turn, iteration: turn && last && inOrder(last.head, turn.head) < 0 ? undefined : last };
}

/** Makes the bands that a row is in last as long as it does. */
export function extendBands(bands: Bands, { head, end }: Row, edits: Edits): void {
  if (head.agentId !== null || !partsOfTurn.has(head.kind)) return;
  function extend<Band extends Span>(list: SortedList<Band>, band: Band | undefined): void {
    if (!band || band.end >= end) return;
    edits.delete(list, band);
    edits.add(list, { ...band, end });
  }
  const { turn, iteration } = bandsAround(bands, head);
  extend(bands.turns, turn);
  extend(bands.iterations, iteration);
}

/** Begins a band, if this row does. */
export function beginBand(bands: Bands, { head, end, captured: foreign }: Row, edits: Edits): void {
  if (head.agentId !== null) return;
  if (head.kind === "UserPromptSubmit")
    edits.add(bands.turns, { start: head.at, end, head, title: `Turn ${bands.turns.items.length + 1}` });
  if (head.kind !== "stop.block") return;
  const blocks = { own: 0, foreign: 0, ...bandsAround(bands, head).iteration?.blocks };
  // A session's own prompt was its first iteration; a victim's was none of the loop's.
  const title = foreign ? `Foreign iteration ${++blocks.foreign}` : `Iteration ${++blocks.own + 1}`;
  edits.add(bands.iterations, { start: head.at, end, head, title, foreign, blocks });
}

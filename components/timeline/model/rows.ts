import type { Interval } from "@/components/time-scale/scale";
import { firstWhere } from "@/components/time-scale/search";
import type { Outline } from "@/domain/events/timeline";
import { inOrder } from "./outlines";

/** Anything that is drawn in a lane. Choosing it selects its `head`. */
export interface Span extends Interval {
  head: Outline;
  /** Where it is not simply named after its head. */
  title?: string;
}

export interface Row extends Span {
  /** Among all the rows. */
  index: number;
  /** The other half of a tool call. */
  result: Outline | undefined;
  /** The further steps of a set-up. */
  steps: readonly Outline[];
  durationMs: number | null;
  captured: boolean;
  /** The runs of the hooks that it set off. */
  answers: readonly Outline[];
  /** How many of the rows before it are quiet runs. */
  quietBefore: number;
  /** It failed, or it is a block by another session's loop. */
  wrong: boolean;
}

export const isToolCall = ({ kind }: Pick<Outline, "kind">) =>
  kind === "PreToolUse" || kind === "PostToolUse" || kind === "PostToolUseFailure";

/** A Stop was blocked, or the loop guard kept it from that. */
export const isStopOutcome = ({ kind }: Pick<Outline, "kind">) =>
  kind === "stop.block" || kind === "hijack.prevented";

/** A reply that only called tools. */
export const isEmptyReply = ({ kind, label }: Outline) => kind === "model.reply" && label === "";

/** A hook's run that had no effect. Its row is folded away. */
export const isQuietRun = ({ hookEvent, effect, failed }: Outline) => !!hookEvent && !effect && !failed;

export const eventsOf = ({ head, result, steps }: Row) => (result ? [head, result] : [head, ...steps]);

const NONE: readonly Outline[] = [];

export const rowOf = (head: Outline, index: number, captured: boolean, quietBefore = 0): Row => ({
  index,
  head,
  result: undefined,
  steps: NONE,
  // An event that knows its duration was recorded when it was over.
  start: head.at - Math.max(head.durationMs ?? 0, 0),
  end: head.at,
  durationMs: head.durationMs,
  captured,
  answers: NONE,
  quietBefore,
  wrong: head.failed === 1 || (captured && head.kind === "stop.block"),
});

export const withResult = (call: Row, result: Outline): Row => ({
  ...call,
  result,
  end: result.at,
  durationMs: result.durationMs ?? result.at - call.start,
  wrong: call.wrong || result.failed === 1,
});

/** How many of these spans, which are in the order of their heads, come before an event. */
export const countBefore = (spans: readonly Span[], event: Outline) =>
  firstWhere(spans, ({ head }) => inOrder(head, event) >= 0);

export const lastBefore = <Item extends Span>(spans: readonly Item[], event: Outline): Item | undefined =>
  spans[countBefore(spans, event) - 1];

import { unique } from "@/domain/collections";
import type { Outline } from "@/domain/events/timeline";
import { type EffectKind, effectKinds } from "@/domain/hooks/effect";
import type { Edits } from "./reduction";
import { isStopOutcome, isToolCall, type Row } from "./rows";

/** The recorder's hook runs beside the others, so it may note their event after they have answered. */
export const LATE_MS = 2000;
/** File times come from a coarser clock than the client's. */
const EARLY_MS = 25;

/** What it takes to tell, one event at a time, which row a hook's run answers. */
export const emptyTriggers = () => ({
  /** The index of the latest row with each key. */
  rows: new Map<string, number>(),
  /** The runs that came before the event that set them off. */
  early: new Map<string, Outline[]>(),
  /** By thread. The model waits for the hooks, so a reply closes every firing before it. */
  repliedAt: new Map<string | null, number>(),
});

type Triggers = ReturnType<typeof emptyTriggers>;

const keyOf = ({ toolUseId, agentId, hookEvent, kind }: Outline) =>
  toolUseId ?? `${agentId} ${hookEvent ?? kind}`;

const isOpen = ({ repliedAt }: Triggers, { toolUseId, agentId, at }: Outline) =>
  toolUseId !== null || at >= (repliedAt.get(agentId) ?? 0) - EARLY_MS;

/** The row that a run answers. If there is none yet, the run waits for it. */
export function findTrigger(triggers: Triggers, rows: readonly Row[], run: Outline, edits: Edits) {
  const key = keyOf(run);
  const row = rows[triggers.rows.get(key) ?? -1];
  if (row && isOpen(triggers, row.head)) return row;
  const waiting = triggers.early.get(key)?.filter((other) => mayAnswer(triggers, other, run.at)) ?? [];
  edits.set(triggers.early, key, [...waiting, run]);
  return undefined;
}

/** With no payload, a Stop has the time of its summary, which waits for the slowest hook. */
const mayAnswer = (triggers: Triggers, run: Outline, at: number) =>
  isOpen(triggers, run) && (at - run.at < LATE_MS || run.hookEvent?.endsWith("Stop"));

/** Notes a new row that hooks may answer, and returns the runs that already have. */
export function addTrigger(triggers: Triggers, { head, index }: Row, edits: Edits): Outline[] | undefined {
  if (head.kind.includes(".") || (head.toolUseId !== null && !isToolCall(head))) return undefined;
  const key = keyOf(head);
  edits.set(triggers.rows, key, index);
  const early = triggers.early.get(key);
  if (!early?.length) return undefined;
  edits.set(triggers.early, key, []);
  return early.filter((run) => mayAnswer(triggers, run, head.at));
}

/** What hooks did to a row, the weightiest first. */
export function effectsOn({ answers }: Row): EffectKind[] {
  const kinds = unique(answers.map(({ effect }) => effect));
  const denied = kinds.includes("denied");
  return effectKinds.filter((kind) => kinds.includes(kind) && !(denied && isLostToDenial(kind)));
}

const isLostToDenial = (kind: EffectKind) => kind === "rewrote" || kind === "allowed" || kind === "asked";

/** The run that kept a row from going ahead. A Stop's block has a row of its own to say why. */
export const refusalOf = ({ head, answers }: Row): Outline | undefined =>
  answers.find(({ effect }) => effect === "halted") ??
  answers.find(({ effect }) => effect === "denied" || (effect === "blocked" && !head.kind.endsWith("Stop")));

const changesSomething = ({ effect }: Outline) =>
  !!effect && effect !== "failed" && effect !== "dropped" && effect !== "message";

/** Hooks blocked or changed it, or it tells how they did. */
export const isChange = ({ head, answers }: Row) =>
  changesSomething(head) || answers.some(changesSomething) || isStopOutcome(head);

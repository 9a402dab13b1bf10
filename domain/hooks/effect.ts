import { oneLine, plural } from "@/domain/text/format";

/** The weightiest first. */
export const effectKinds = [
  /** `continue: false`: the turn ended. */
  "halted",
  /** A tool call or a permission. */
  "denied",
  /** Anything else: a prompt was refused, a Stop went on, a finished call was objected to. */
  "blocked",
  "asked",
  "deferred",
  /** An error or a timeout, which blocks nothing. */
  "failed",
  /** An answer, or a part of one, that the client did not act on. */
  "dropped",
  "rewrote",
  "allowed",
  "context",
  "message",
] as const;

export type EffectKind = (typeof effectKinds)[number];

/** The longest text that the client passes on whole. Of a longer one it gives a short preview. */
export const CONTEXT_LIMIT = 10_000;

/** One thing that a hook's answer did. */
export interface Effect {
  kind: EffectKind;
  /** The reason, the context or the message. For `failed` and `dropped`, what went wrong. */
  text?: string;
  /** Who was given `text`. */
  to?: "model" | "user";
  /** The length of the text as the hook gave it. */
  chars?: number;
  /** Only a preview of the text arrived. */
  cut?: boolean;
  /** Of `rewrote`: the tool's new input, or its new output. */
  input?: Record<string, unknown>;
  output?: unknown;
  /** The place, among the runs that were folded, of the one whose answer won over this. */
  overruledBy?: number;
}

/** What came of one event, once all its hooks had answered. */
export interface FoldedEffects {
  /** Each run's effects, in the order of the runs. The losers have `overruledBy`. */
  byRun: Effect[][];
  /** Those that were not overruled. */
  stood: Effect[];
  /** Those whose text reached the model, and the user. A loser's text may have. */
  toModel: Effect[];
  toUser: Effect[];
}

const byWeight = (a: Effect, b: Effect) => effectKinds.indexOf(a.kind) - effectKinds.indexOf(b.kind);

export const mainEffectOf = (effects: readonly Effect[]): Effect | undefined => effects.toSorted(byWeight)[0];

const verbs: Record<EffectKind, string> = {
  halted: "ended the turn",
  denied: "denied",
  blocked: "blocked",
  asked: "asked the user",
  deferred: "deferred the call",
  failed: "failed",
  dropped: "answer dropped",
  rewrote: "rewrote the input",
  allowed: "allowed",
  context: "told the model",
  message: "told the user",
};

function describeEffect({ kind, text, chars = text?.length ?? 0, cut, output, overruledBy }: Effect): string {
  const verb = output === undefined ? verbs[kind] : "rewrote the output";
  const words =
    kind === "context"
      ? `${verb} ${plural(chars, "character")}`
      : [verb, text && oneLine(text, 160)].filter(Boolean).join(": ");
  return words + (cut ? ", cut to a preview" : "") + (overruledBy === undefined ? "" : " (overruled)");
}

/** "denied: no force pushes; told the model 120 characters". */
export const describeEffects = (effects: readonly Effect[]): string =>
  effects.toSorted(byWeight).map(describeEffect).join("; ") || "no effect";

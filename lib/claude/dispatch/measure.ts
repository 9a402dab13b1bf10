import { type EffectKind, mainEffectOf } from "@/domain/hooks/effect";
import { type HookRun, verdictOf } from "@/domain/hooks/run";
import type { RunRow } from "@/domain/hooks/tally";
import { hashId } from "@/domain/text/hash";
import { isObject, parseJson } from "@/domain/text/json";
import { effectsOf } from "./effects";

/** From this length on, a text with another date or count in it is still a copy. */
const LONG_TEXT = 1000;

export const measureContext = (text: string) => ({
  contextChars: text.length,
  contextHash: hashId(text.length < LONG_TEXT ? text.trim() : text.trim().replace(/\d+/g, "0")),
});

const sortKeys = (_: string, value: unknown) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

const permissions: Partial<Record<EffectKind, HookRun["permission"]>> = {
  allowed: "allow",
  asked: "ask",
  deferred: "defer",
};

/** A run with the measures of its answer. Call it before the log shortens or withholds the text. */
export function measured(run: HookRun, clientVersion?: string): HookRun {
  const measures: Partial<HookRun> = {};
  for (const { kind, text, input } of effectsOf(run, clientVersion)) {
    if (kind === "context" && text) Object.assign(measures, measureContext(text));
    if (kind === "rewrote" && input) measures.rewriteHash = hashId(JSON.stringify(input, sortKeys));
    if (kind === "halted") measures.halted = true;
    if (permissions[kind]) measures.permission = permissions[kind];
  }
  if (asksToGoAsync(run)) measures.wentAsync = true;
  return { ...measures, ...run };
}

/** A run's hashes made again from its texts, as when a secret has been taken out of those. */
export function rehashed(run: HookRun): HookRun {
  const { contextHash: _, rewriteHash: __, ...rest } = run;
  const { contextHash, rewriteHash } = measured(rest);
  return {
    ...run,
    contextHash: run.context ? measureContext(run.context).contextHash : contextHash,
    rewriteHash,
  };
}

/** With `{"async":true}` as its first line, a hook sends itself to the background. */
function asksToGoAsync({ stdout = "" }: HookRun): boolean {
  const [line = ""] = stdout.trimStart().split("\n", 1);
  const answer = line.includes('"async"') && parseJson(line).value;
  return isObject(answer) && answer.async === true;
}

export function runRowOf(event: Pick<RunRow, "id" | "sessionId" | "at">, stored: HookRun): RunRow {
  // A run that an earlier release logged has its text, but no measures.
  const run = measured(stored);
  const effects = effectsOf(run);
  const context = effects.find(({ kind }) => kind === "context");
  return {
    ...event,
    event: run.event,
    hook: run.command ?? "",
    via: run.command === undefined ? (run.via ?? "") : "",
    tool: run.tool ?? run.subject ?? "",
    verdict: verdictOf(run),
    durationMs: run.durationMs ?? null,
    waitedMs: run.wentAsync || run.via === "async" ? 0 : (run.durationMs ?? 0),
    toolUseId: run.toolUseId ?? null,
    plugin: run.plugin ?? null,
    effect: mainEffectOf(effects)?.kind ?? null,
    contextChars: run.contextChars ?? 0,
    contextHash: run.contextHash ?? null,
    contextCut: run.contextCut ?? context?.cut ?? false,
    rewriteHash: run.rewriteHash ?? null,
  };
}

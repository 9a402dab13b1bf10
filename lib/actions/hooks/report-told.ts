import type { Db } from "@/db/open";
import { getEvent } from "@/db/queries/events";
import { groupBy, sum, unique } from "@/domain/collections";
import type { RunRow } from "@/domain/hooks/tally";
import type { ToldByHook, ToldFigures, ToldText } from "@/domain/hooks/told";
import { dataOf } from "@/domain/kinds";
import { effectsOf } from "@/lib/claude/dispatch/effects";
import type { CreditedHook } from "./credit-runs";

const LINKS = 6;

/** What each of these hooks told the model, the most talkative first. Only one page of a hook's texts is read. */
export function reportTold(
  db: Db,
  hooks: readonly CreditedHook[],
  { offset, limit }: { offset: number; limit: number },
): ToldByHook[] {
  const told = hooks.flatMap(({ shares, settings: _, ...hook }) => {
    const runs = shares
      .flatMap(({ tally, runs }) => (tally.contextChars > 0 ? runs() : []))
      .filter(({ contextChars }) => contextChars > 0)
      .sort((a, b) => +b.at - +a.at || b.id - a.id);
    if (runs.length === 0) return [];
    const texts = Array.from(groupBy(runs, textKeyOf).values(), (copies) => ({
      copies,
      ...figuresOf(copies),
    })).sort((a, b) => b.chars - a.chars);
    const page = texts.slice(offset, offset + limit).map(
      ({ copies: [last, ...earlier], ...figures }): ToldText => ({
        ...figures,
        text: textOf(db, last),
        runs: [last, ...earlier.slice(0, LINKS - 1)],
      }),
    );
    return { ...hook, ...figuresOf(runs), texts: page, textCount: texts.length };
  });
  return told.sort((a, b) => b.chars - a.chars);
}

const textKeyOf = ({ contextHash, id }: RunRow) => contextHash ?? id;

const figuresOf = (runs: readonly RunRow[]): ToldFigures => ({
  chars: sum(runs.map(({ contextChars }) => contextChars)),
  times: runs.length,
  repeats: runs.length - unique(runs.map((run) => `${run.sessionId}\0${textKeyOf(run)}`)).length,
  cuts: runs.filter(({ contextCut }) => contextCut).length,
});

const textOf = (db: Db, { id }: RunRow) =>
  effectsOf(dataOf("hook.run", getEvent(db, id)?.data)).find(({ kind }) => kind === "context")?.text ?? null;

import type { Db } from "@/db/open";
import { earliestFrom, openSince } from "@/db/queries/findings";
import { historyOf } from "@/db/queries/history";
import { markExamined } from "@/db/writes/examined";
import { compareFindings, deleteFinding, saveFinding } from "@/db/writes/findings";
import { updateLoop } from "@/db/writes/loops";
import { messageOf } from "@/domain/errors";
import { storageFaultOf } from "@/domain/storage-fault";
import { hashId } from "@/domain/text/hash";
import { lastsInto } from "@/lib/findings/analysis/loops/affected";
import { originOf } from "@/lib/findings/analysis/loops/starts";
import { rules } from "@/lib/findings/catalog";
import { type Rule, runRule } from "@/lib/findings/rule";
import type { Batch } from "./log";

/** Brings up to date the findings that news from `since` on can have changed, or all. Returns the ids that it wrote. */
export function examine(db: Db, batch: Batch, worktree: string, since?: Date): string[] {
  const history = historyOf(db, worktree, new Date(), markExamined(db, worktree, since));
  for (const loop of history.loops.filter((loop) => !since || lastsInto(loop, since))) {
    const origin = originOf(history, loop);
    if (origin.owner !== loop.owner || origin.plugin !== loop.plugin) {
      updateLoop(db, loop.id, Object.assign(loop, origin));
    }
  }

  /** A rule that throws is reported, keeps the findings that it had, and stops no other. */
  function ask<Answer>({ kind }: Rule, question: () => Answer): Answer | undefined {
    try {
      return question();
    } catch (error) {
      if (storageFaultOf(error)) throw error;
      const message = messageOf(error);
      batch.record({
        source: "scan",
        position: `${kind}:${hashId(worktree, message)}`,
        sessionId: null,
        at: history.now,
        kind: "detector.failed",
        data: { detector: kind, message, worktree },
      });
      return undefined;
    }
  }

  /** Writes what differs among a rule's findings: those that last happened at `from` or later, or all. */
  function revise(rule: Rule, from?: Date): string[] {
    const current = ask(rule, () => runRule(rule, history, from));
    if (!current) return [];
    const { changed, gone } = compareFindings(db, { worktree, kind: rule.kind, from }, current);
    // What has not happened lately after all may still have happened before.
    if (from && gone.length > 0) return revise(rule);
    for (const id of gone) deleteFinding(db, id);
    for (const finding of changed) saveFinding(db, finding);
    return changed.map(({ id }) => id);
  }

  const open = openSince(db, worktree);
  return rules.flatMap((rule) => {
    const affected = ask(rule, () => since && rule.affected?.(history, since)) ?? "all";
    const openFrom = open.get(rule.kind);
    if (affected === "none" && !openFrom) return [];
    if (typeof affected === "string") return revise(rule);
    const times = [affected.from, openFrom, earliestFrom(db, worktree, rule.kind, affected.reopenedFrom)];
    return revise(rule, new Date(Math.min(...times.map((time) => Number(time ?? Infinity)))));
  });
}

import { dirname } from "node:path";
import type { Db } from "@/db/open";
import { isKnownWorktree, worktreesToldSince } from "@/db/queries/worktrees";
import type { StoredSession } from "@/db/writes/sessions";
import { markStale } from "@/db/writes/stale";

/** Gathers which work trees one transaction brings news of, and the earliest time that the news is about. */
export function newsOfWorktrees(db: Db) {
  const earliest = new Map<string, number>();
  const sessions = new Map<string, { since: number; worktree: string | null }>();
  let urgent = false;

  /** Without a time, any of their findings may have changed. */
  function note(worktrees: readonly (string | null | undefined)[], since: Date | number = -Infinity): void {
    for (const worktree of worktrees) {
      if (worktree) earliest.set(worktree, Math.min(earliest.get(worktree) ?? Infinity, +since));
    }
  }

  /** What was done in a folder is judged differently once that turns out to be a work tree of its own. */
  function noteArrival(worktree: string | null): void {
    if (worktree && !isKnownWorktree(db, worktree)) {
      note(foldersAbove(worktree).filter((folder) => isKnownWorktree(db, folder)));
    }
  }

  return {
    note,

    noteUrgency(isUrgent: boolean): void {
      urgent ||= isUrgent;
    },

    /** Call it before the session is changed, so that it knows the work tree that the session may leave. */
    noteSession({ id, worktree }: StoredSession, at: Date): void {
      const known = sessions.get(id);
      if (known) known.since = Math.min(known.since, +at);
      else sessions.set(id, { since: +at, worktree });
    },

    /** Call it before the session is saved. */
    placeSession({ id, worktree, startedAt, lastEventAt }: StoredSession): void {
      const before = sessions.get(id);
      // The rules know the sessions with news by their last event, which a scan's note does not move.
      note([worktree], Math.min(before?.since ?? Infinity, +lastEventAt));
      if (before?.worktree === worktree) return;
      note([before?.worktree]);
      note([worktree], startedAt);
      noteArrival(worktree);
    },

    flush(): void {
      // What a hook has said in any project may come from what these sessions are only now known to have done.
      const first = [...sessions.values()].reduce((time, { since }) => Math.min(time, since), Infinity);
      if (first < Infinity) note(worktreesToldSince(db, first), first);
      for (const [worktree, since] of earliest) {
        markStale(db, [worktree], { urgent, since: Number.isFinite(since) ? new Date(since) : null });
      }
    },

    reset(): void {
      earliest.clear();
      sessions.clear();
      urgent = false;
    },
  };
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

import { explain } from "@/db/faults";
import { revisionOf } from "@/db/queries/watch";
import { messageOf } from "@/domain/errors";
import type { ImportProgress } from "@/domain/events/progress";
import { whyLosing } from "@/lib/home/health";
import type { Sources } from "@/lib/ingest/ingest";
import { steadyPace } from "./pace";
import type { Scheduler } from "./scheduler";
import { restAfter, timings } from "./timings";
import { watchSources } from "./watchers";

export interface FollowStatus {
  progress: ImportProgress | null;
  recordingError: string | null;
  /** A transcript has grown, and has been left for later since nobody is watching. */
  behind?: boolean;
}

/**
 * Keeps the database up to date until stopped. `report` is called after each pass, changes or not. A pass costs
 * about as much for one event as for twenty, so while nobody is watching, news waits for the end of the turn.
 */
export function follow(
  { update, idle }: Scheduler,
  sources: Sources,
  report: (status: FollowStatus) => void,
) {
  const { db, home } = sources;
  const status: FollowStatus = { progress: null, recordingError: null };
  const watchers = watchSources(sources, hear, wake);
  const pace = steadyPace(() => status.progress !== null);
  let watched = false;
  let sweepDueAt = 0;
  let wokenAt = performance.now();
  let begunAt = Number.NEGATIVE_INFINITY;
  let timer: NodeJS.Timeout | undefined;
  let state: "waiting" | "woken" | "running" | "stopped" = "waiting";
  let wokenWhileRunning = false;
  const waiting: (() => void)[] = [];

  function schedule(next: "waiting" | "woken"): void {
    clearTimeout(timer);
    state = next;
    timer = setTimeout(pass, next === "woken" ? untilNews() : untilPoll());
  }

  const untilNews = () =>
    waiting.length > 0
      ? 0
      : Math.max(timings.burstSettles, begunAt + timings.betweenPasses - performance.now());

  function untilPoll(): number {
    const isQuiet = !watched || performance.now() - wokenAt > timings.poll.quietAfter;
    return isQuiet && !status.recordingError ? timings.poll.quiet : timings.poll.busy;
  }

  function wake(): void {
    wokenAt = performance.now();
    if (state === "waiting") schedule("woken");
    else if (state === "running") wokenWhileRunning = true;
  }

  function hear(): void {
    if (watched) wake();
    else if (!status.behind) report(Object.assign(status, { behind: true }));
  }

  /** Reads the news, and lets go those who were waiting for it. */
  async function poll(): Promise<void> {
    const served = waiting.splice(0);
    status.behind = false;
    try {
      await update("running", { changed: watchers.takeChanged(), pace });
    } finally {
      for (const resolve of served) resolve();
    }
  }

  async function sweep(): Promise<void> {
    const began = performance.now();
    watchers.renew();
    await update("everything", {
      pace,
      async onProgress(progress) {
        status.progress = progress.filesDone < progress.files ? progress : null;
        // The present goes on while the past is imported.
        if (status.progress) await poll();
        report(status);
      },
    });
    sweepDueAt = performance.now() + restAfter(performance.now() - began, timings.sweep);
  }

  async function pass(): Promise<void> {
    state = "running";
    begunAt = performance.now();
    wokenWhileRunning = false;
    try {
      const revision = revisionOf(db);
      if (performance.now() >= sweepDueAt || watchers.missTranscripts()) await sweep();
      await poll();
      if (revisionOf(db) === revision) await idle();
      status.recordingError = whyLosing(home) ?? null;
    } catch (error) {
      status.recordingError = messageOf(explain(error, home.database));
      sweepDueAt = Math.min(sweepDueAt, performance.now() + timings.sweepAfterFailure);
      for (const resolve of waiting.splice(0)) resolve();
    }
    status.progress = null;
    report(status);
    if (state === "running") schedule(wokenWhileRunning && !status.recordingError ? "woken" : "waiting");
  }

  schedule("woken");
  return {
    /** Whether anyone is waiting to be told of changes. */
    setWatched(now: boolean): void {
      watched = now;
      watchers.hearPayloads(watched);
      if (watched) wake();
    },
    /** Resolves once the news of now has been read. */
    hurry: () =>
      new Promise<void>((resolve) => {
        waiting.push(resolve);
        if (state === "waiting" || state === "woken") schedule("woken");
        else wake();
      }),
    stop(): void {
      state = "stopped";
      clearTimeout(timer);
      watchers.close();
    },
  };
}

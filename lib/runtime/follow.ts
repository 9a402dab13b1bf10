import { explain } from "@/db/faults";
import { messageOf } from "@/domain/errors";
import type { ImportProgress } from "@/domain/events/progress";
import { whyLosing } from "@/lib/home/health";
import type { Ingest, Sources } from "@/lib/ingest/ingest";
import { watchSources } from "./watchers";

export interface FollowStatus {
  progress: ImportProgress | null;
  trouble: string | null;
  /** A transcript has grown, and has been left for later since nobody is watching. */
  behind?: boolean;
}

/** Lets a burst of hooks land in one batch. */
const SETTLE_MS = 15;
/** However many hooks run, passes begin no closer together than this. */
const PACE_MS = 100;
/** Processes and state files tell nobody when they change. */
const POLL_MS = 1000;
/** They seldom do while no hook runs and no transcript grows. */
const QUIET = { afterMs: 30_000, pollMs: 4000 };
/** For whatever a watcher missed. A sweep looks at every transcript, so a long history spaces them out. */
const SWEEP = { leastMs: 30_000, mostMs: 120_000, times: 500 };
const RESWEEP_MS = 5000;

/**
 * Keeps the database up to date until stopped. `report` is called after each pass, changes or not. A pass costs
 * about as much for one event as for twenty, so while nobody is watching, news waits for the end of the turn.
 */
export function follow(ingest: Ingest, sources: Sources, report: (status: FollowStatus) => void) {
  const { home } = sources;
  const status: FollowStatus = { progress: null, trouble: null };
  const watchers = watchSources(sources, hear, wake);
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
    waiting.length > 0 ? 0 : Math.max(SETTLE_MS, begunAt + PACE_MS - performance.now());

  function untilPoll(): number {
    const isQuiet = !watched || performance.now() - wokenAt > QUIET.afterMs;
    return isQuiet && !status.trouble ? QUIET.pollMs : POLL_MS;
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
  async function poll(importing = false): Promise<void> {
    const served = waiting.splice(0);
    status.behind = false;
    try {
      await ingest.keepUp(watchers.takeChanged(), { importing });
    } finally {
      for (const resolve of served) resolve();
    }
  }

  async function sweep(): Promise<void> {
    const began = performance.now();
    watchers.renew();
    await ingest.catchUp({
      paced: true,
      async onProgress(progress) {
        status.progress = progress.filesDone < progress.files ? progress : null;
        // The present goes on while the past is imported.
        if (status.progress) await poll(true);
        report(status);
      },
    });
    const rest = (performance.now() - began) * SWEEP.times;
    sweepDueAt = performance.now() + Math.min(Math.max(rest, SWEEP.leastMs), SWEEP.mostMs);
  }

  async function pass(): Promise<void> {
    state = "running";
    begunAt = performance.now();
    wokenWhileRunning = false;
    try {
      if (performance.now() >= sweepDueAt || watchers.missTranscripts()) await sweep();
      await poll();
      status.trouble = whyLosing(home) ?? null;
    } catch (error) {
      status.trouble = messageOf(explain(error, home.database));
      // The pass may have used up its news of what had changed.
      sweepDueAt = Math.min(sweepDueAt, performance.now() + RESWEEP_MS);
      for (const resolve of waiting.splice(0)) resolve();
    }
    status.progress = null;
    report(status);
    if (state === "running") schedule(wokenWhileRunning && !status.trouble ? "woken" : "waiting");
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

import { type FSWatcher, watch } from "node:fs";
import { join } from "node:path";
import { explain } from "@/db/faults";
import { entriesOf } from "@/lib/claude/files";
import type { ImportProgress } from "@/lib/events/progress";
import { whyLosing } from "@/lib/home/health";
import { createHome } from "@/lib/home/paths";
import { messageOf } from "@/lib/text/refusal";
import type { Ingest, Sources } from "./ingest";

export interface FollowStatus {
  progress: ImportProgress | null;
  trouble: string | null;
}

/** Lets a burst of hooks land in one batch. */
const SETTLE_MS = 15;
/** Processes and state files tell nobody when they change. */
const POLL_MS = 1000;
/** They seldom do while no hook runs and no transcript grows. */
const QUIET = { afterMs: 30_000, pollMs: 4000 };
/** For whatever a watcher missed. A sweep looks at every transcript, so a long history spaces them out. */
const SWEEP = { leastMs: 30_000, mostMs: 120_000, times: 500 };
const RESWEEP_MS = 5000;

/** Keeps the database up to date until stopped. `onPass` is called after each pass, changes or not. */
export function follow(ingest: Ingest, { home, claude }: Sources, onPass: (status: FollowStatus) => void) {
  const status: FollowStatus = { progress: null, trouble: null };
  const watchers = new Map<string, FSWatcher>();
  const changed = new Set<string>();
  let sweepDueAt = 0;
  let wokenAt = performance.now();
  let timer: NodeJS.Timeout | undefined;
  let state: "waiting" | "woken" | "running" | "stopped" = "waiting";
  let wokenWhileRunning = false;

  function schedule(next: "waiting" | "woken"): void {
    clearTimeout(timer);
    state = next;
    const pollMs = performance.now() - wokenAt > QUIET.afterMs && !status.trouble ? QUIET.pollMs : POLL_MS;
    timer = setTimeout(pass, next === "woken" ? SETTLE_MS : pollMs);
  }

  function wake(): void {
    wokenAt = performance.now();
    if (state === "waiting") schedule("woken");
    else if (state === "running") wokenWhileRunning = true;
  }

  function watchFolder(folder: string, onEntry?: (path: string) => void): void {
    if (watchers.has(folder)) return;
    try {
      const watcher = watch(folder, (_, name) => {
        if (name) onEntry?.(join(folder, name));
        wake();
      });
      watchers.set(folder, watcher.on("error", unwatchAll));
    } catch {
      // It is not there yet, or the system has no watches left. The sweep covers for it.
    }
  }

  function unwatchAll(): void {
    for (const watcher of watchers.values()) watcher.close();
    watchers.clear();
  }

  function watchSources(): void {
    const watchProject = (folder: string) => watchFolder(folder, (path) => changed.add(path));
    createHome(home);
    watchFolder(home.spool);
    watchFolder(claude.transcripts, (folder) => {
      watchProject(folder);
      for (const { name } of entriesOf(folder)) changed.add(join(folder, name));
    });
    for (const { name } of entriesOf(claude.transcripts)) watchProject(join(claude.transcripts, name));
  }

  function poll(importing = false): Promise<void> {
    const paths = [...changed];
    changed.clear();
    return ingest.keepUp(paths, { importing });
  }

  async function sweep(): Promise<void> {
    const began = performance.now();
    // A folder that was removed and made again needs a new watcher.
    unwatchAll();
    watchSources();
    await ingest.catchUp({
      paced: true,
      async onProgress(progress) {
        status.progress = progress.filesDone < progress.files ? progress : null;
        // The present goes on while the past is imported.
        if (status.progress) await poll(true);
        onPass(status);
      },
    });
    const rest = (performance.now() - began) * SWEEP.times;
    sweepDueAt = performance.now() + Math.min(Math.max(rest, SWEEP.leastMs), SWEEP.mostMs);
  }

  async function pass(): Promise<void> {
    state = "running";
    wokenWhileRunning = false;
    try {
      // Until the client has made its folder of transcripts, there is nothing to watch and little to sweep.
      const due = performance.now() >= sweepDueAt;
      const appeared = !watchers.has(claude.transcripts) && entriesOf(claude.transcripts).length > 0;
      await (due || appeared ? sweep() : poll());
      status.trouble = whyLosing(home) ?? null;
    } catch (error) {
      status.trouble = messageOf(explain(error, home.database));
      // The pass may have used up its news of what had changed.
      sweepDueAt = Math.min(sweepDueAt, performance.now() + RESWEEP_MS);
    }
    status.progress = null;
    onPass(status);
    if (state === "running") schedule(wokenWhileRunning && !status.trouble ? "woken" : "waiting");
  }

  schedule("woken");
  return {
    stop(): void {
      state = "stopped";
      clearTimeout(timer);
      unwatchAll();
    },
  };
}

import type { ImportProgress } from "@/domain/events/progress";
import type { Ingest } from "@/lib/ingest/ingest";
import { atOnce, type Pace } from "./pace";
import { timings } from "./timings";

/**
 * How far an update looks. Each takes in the one before.
 *
 * - `spool`: what hooks have sent. Follow it with more, for no other process will hear of its sessions.
 * - `running`: the transcripts, processes, state files and findings of sessions that run or have news.
 * - `known`: the processes, state files and findings of every session in the database.
 * - `everything`: every transcript too, which the first time is an import of the history.
 */
export type Reach = "spool" | "running" | "known" | "everything";

export interface UpdateOptions {
  /** Transcripts that are known to have grown. */
  changed?: readonly string[];
  /** Searched for loops and settings, though no session is known to have run there. */
  folders?: readonly string[];
  onProgress?: (progress: ImportProgress) => Promise<void> | void;
  pace?: Pace;
}

export type Scheduler = ReturnType<typeof createScheduler>;

/** Decides which of the ingest's steps run, and when. Any number of processes may have one. */
export function createScheduler(ingest: Ingest) {
  const unscanned = new Set<string>();

  async function update(reach: Reach, options: UpdateOptions = {}): Promise<void> {
    const { changed, folders, onProgress, pace = atOnce } = options;
    await ingest.logSpool();
    if (reach === "spool") return;

    for (const id of await ingest.logRecent(changed)) unscanned.add(id);
    if (reach === "everything") await ingest.logHistory(onProgress);

    const isWhole = reach !== "running";
    const scan = async () => {
      const heard = [...unscanned];
      unscanned.clear();
      await ingest.scan({ only: isWhole ? undefined : heard, folders, ageing: pace.ageing(isWhole) });
      await ingest.updateFindings(pace.rules);
    };
    await (isWhole ? scan() : pace.scanIfDue(scan, ingest.hasUrgentNews));
  }

  return {
    update,
    /** For when an update has found nothing to write. */
    idle: ingest.trimWal,
    /** Applies the limits in the settings, unless some process has lately done so. */
    prune: () => ingest.prune(timings.betweenPrunings),
  };
}

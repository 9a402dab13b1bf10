const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** A pause after some work: `times` what the work took, within bounds. So its share of the CPU has a bound too. */
export interface Rest {
  times: number;
  leastMs?: number;
  mostMs?: number;
}

export const restAfter = (tookMs: number, { times, leastMs = 0, mostMs = Infinity }: Rest): number =>
  Math.min(Math.max(tookMs * times, leastMs), mostMs);

/** When the ingest's work is done. All times are in milliseconds. */
export const timings = {
  /** The Stop that starts a drain has yet to be answered by other hooks, and written to the transcript. */
  turnSettles: 400,
  /** The client writes its transcript every 100 ms, so a hook may start before the rows that led to it are there. */
  transcriptLags: 200,
  /** A notice waits no longer for a block that is known to be on its way to the transcript. */
  blockArrives: 5 * SECOND,
  /** A session waits no longer for another process to let go of the log. On a busy machine a drain takes seconds. */
  noticeWaits: 15 * SECOND,
  /** Each pruning writes the search index anew. */
  betweenPrunings: 6 * HOUR,

  /* The rest are the console's. */

  /** Lets a burst of hooks land in one batch. */
  burstSettles: 15,
  /** However many hooks run, passes begin no closer together than this. */
  betweenPasses: 100,
  /** Processes and state files tell nobody when they change. They seldom do while nothing else happens. */
  poll: { busy: SECOND, quiet: 4 * SECOND, quietAfter: 30 * SECOND },
  /** No request waits longer for the news, which may be behind an import. */
  requestWaits: 200,
  /** Between scans of processes and state files, by the news that waits. An import makes news of everything. */
  scan: { urgent: { times: 0 }, routine: { times: 0, leastMs: 900 }, importing: { times: 15 } },
  /** Between runs of the rules over one work tree, by its news. */
  rules: { urgent: { times: 4 }, routine: { times: 100, leastMs: 2 * SECOND, mostMs: 10 * SECOND } },
  /** Between looks for findings that come with time alone. Where no session runs, those come by the day. */
  ageing: { busy: 30 * SECOND, unsettled: HOUR },
  /** Between sweeps of every transcript, for whatever a watcher missed. */
  sweep: { times: 500, leastMs: 30 * SECOND, mostMs: 2 * MINUTE },
  /** A pass that failed may have used up its news of what had changed. */
  sweepAfterFailure: 5 * SECOND,
  /** Between attempts to open a database that is gone or broken. */
  reopen: SECOND,
  /** Between looks for what has had its time in the trash or the database. */
  housekeeping: HOUR,
} as const;

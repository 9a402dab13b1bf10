import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { readSpool, type Spooled } from "./spool";
import { type Piece, readTranscripts } from "./transcripts";

interface Jobs {
  spool: Parameters<typeof readSpool>[0];
  transcripts: Parameters<typeof readTranscripts>[0];
}

interface Loads {
  spool: Spooled[];
  transcripts: Piece[];
}

/** They touch no database, and take and give only what can be sent to another thread. */
const readers: { [Name in keyof Jobs]: (job: Jobs[Name]) => Generator<Loads[Name]> } = {
  spool: readSpool,
  transcripts: readTranscripts,
};

export type Reader = <Name extends keyof Jobs>(
  name: Name,
  job: Jobs[Name],
) => Iterable<Loads[Name]> | AsyncIterable<Loads[Name]>;

export const readHere = <Name extends keyof Jobs>(name: Name, job: Jobs[Name]) => readers[name](job);

const LOADS_AHEAD = 2;

/**
 * Reads on a thread of its own, ahead of the caller. That is half the work of an ingest, and starting the
 * thread takes a tenth of a second. `script` is the bundle of thread.ts.
 */
export const readAhead = (script: string): Reader =>
  async function* (name, job) {
    const thread = new Worker(script, { workerData: { name, job } });
    try {
      for (let ahead = 0; ahead < LOADS_AHEAD; ahead++) thread.postMessage("next");
      for await (const [{ done, value }] of on(thread, "message")) {
        if (done) return;
        thread.postMessage("next");
        yield value;
      }
    } finally {
      await thread.terminate();
    }
  };

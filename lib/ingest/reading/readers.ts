import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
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
const readers: { [Name in keyof Jobs]: (job: Jobs[Name]) => Feed<Loads[Name]> } = {
  spool: readSpool,
  transcripts: readTranscripts,
};

/** Loads as they are read. Undefined stands for one that is not ready yet. */
export type Feed<Load> = Generator<Load | undefined, void>;

export type Reader = <Name extends keyof Jobs>(name: Name, job: Jobs[Name]) => Feed<Loads[Name]>;

export const readHere: Reader = (name, job) => readers[name](job);

/**
 * Reads on a thread of its own, ahead of the caller. That is half the work of an ingest, and starting the thread
 * takes a tenth of a second. `script` is the bundle of thread.ts.
 */
export const readAhead = (script: string): Reader =>
  function* (name, job) {
    const { port1: inbox, port2: outbox } = new MessageChannel();
    const unread = new Int32Array(new SharedArrayBuffer(4));
    const thread = new Worker(script, {
      workerData: { name, job, outbox, unread },
      transferList: [outbox],
      resourceLimits: { maxYoungGenerationSizeMb: 24 },
    });
    let failure: unknown;
    thread.on("error", (error) => (failure = error));

    try {
      for (;;) {
        if (failure) throw failure;
        const load = receiveMessageOnPort(inbox)?.message;
        if (load === null) return;
        if (load) Atomics.sub(unread, 0, 1);
        Atomics.notify(unread, 0);
        yield load;
      }
    } finally {
      void thread.terminate();
    }
  };

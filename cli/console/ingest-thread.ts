import { EventEmitter } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { messageOf, Refusal } from "@/domain/errors";
import { homePaths } from "@/lib/home/paths";
import type { Env } from "@/lib/platform/env";
import { entriesOf } from "@/lib/platform/files";
import type { ConsoleHost } from "@/lib/runtime/console-host";
import type { FollowStatus } from "@/lib/runtime/follow";
import { timings } from "@/lib/runtime/timings";
import { threadLimits } from "./memory";
import type { ConsoleMessage, Job, WorkerMessage } from "./worker";

export interface IngestThread
  extends Pick<ConsoleHost, "refresh" | "erase" | "subscribe" | "progress" | "recordingError"> {
  /** Takes in what was left for later while nobody was watching. */
  catchUp(): Promise<void>;
  prune(): Promise<void>;
  stop(): Promise<void>;
}

/** Follows every source on a thread of its own, so that no import ever holds up a page. */
export function startIngestThread(env: Env): IngestThread {
  const worker = new Worker(join(__dirname, "worker.cjs"), {
    workerData: { ...env },
    resourceLimits: threadLimits,
  });
  const { spool } = homePaths(env);
  const changes = new EventEmitter().setMaxListeners(0);
  const waiting = new Map<number, (failure?: string) => void>();
  let status: FollowStatus = { progress: null, recordingError: null };
  let death: string | undefined;
  let requests = 0;

  function change(next: FollowStatus): void {
    status = next;
    changes.emit("change");
  }

  worker.on("message", (message: WorkerMessage) => {
    if ("changed" in message) return change(message.changed);
    waiting.get(message.done)?.(message.failure);
    waiting.delete(message.done);
  });
  worker.on("error", (error) => {
    death = `The console has stopped reading new events (${messageOf(error)}). None are lost: start it again.`;
    for (const settle of waiting.values()) settle(death);
    change({ progress: null, recordingError: death });
  });

  const send = (message: ConsoleMessage) => worker.postMessage(message);

  const ask = (job: Job) =>
    new Promise<void>((resolve, reject) => {
      if (death) throw new Refusal(death);
      waiting.set(++requests, (failure) => (failure ? reject(new Refusal(failure)) : resolve()));
      send({ request: requests, job });
    });

  const isWatched = () => changes.listenerCount("change") > 0;
  const tellWatched = () => send({ watched: isWatched() });
  const isBehind = () => status.behind || (!isWatched() && entriesOf(spool).length > 0);

  return {
    refresh: () => ask("refresh"),
    prune: () => ask("prune"),
    erase: (sessionId) => ask({ forget: sessionId }),
    async catchUp() {
      // If it fails, the thread reports that, and every page shows it.
      if (isBehind()) await Promise.race([ask("hurry").catch(() => {}), sleep(timings.requestWaits)]);
    },
    subscribe(listener) {
      changes.on("change", listener);
      tellWatched();
      return () => {
        changes.off("change", listener);
        tellWatched();
      };
    },
    progress: () => status.progress,
    recordingError: () => status.recordingError,
    stop: async () => void (await worker.terminate()),
  };
}

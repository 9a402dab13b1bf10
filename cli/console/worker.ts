import { parentPort, workerData } from "node:worker_threads";
import { openAndUpgrade } from "@/cli/open";
import { readOnThread } from "@/cli/reader";
import { watchOver } from "@/db/faults";
import { revisionOf } from "@/db/queries/watch";
import { messageOf } from "@/domain/errors";
import { type FollowStatus, follow } from "@/lib/runtime/follow";
import { timings } from "@/lib/runtime/timings";
import { sizeCache } from "./memory";

export type Job = "refresh" | "prune" | "hurry" | { forget: string };

/** The console sends a job with a number, and gets the number back when the job is done. */
export type ConsoleMessage = { watched: boolean } | { request: number; job: Job };
export type WorkerMessage = { changed: FollowStatus } | { done: number; failure?: string };

const post = (message: WorkerMessage) => parentPort?.postMessage(message);

/** Follows one database file, for as long as it is there. */
function start() {
  const context = openAndUpgrade(workerData, function* (name, job) {
    sizeCache(context.db, "backlog");
    try {
      return yield* readOnThread(name, job);
    } finally {
      sizeCache(context.db, "usual");
    }
  });
  sizeCache(context.db, "usual");
  const { isGone } = watchOver(context.db.$client);
  let latest: FollowStatus = { progress: null, recordingError: null };
  let announced = "";

  function announce(status: FollowStatus): void {
    latest = status;
    const state = JSON.stringify([status.recordingError ?? revisionOf(context.db), status]);
    if (state !== announced) post({ changed: status });
    announced = state;
  }

  const follower = follow(context, context, (status) => {
    if (!status.recordingError || !isGone()) return announce(status);
    follower.stop();
    context.db.$client.close();
    restart();
  });
  follower.setWatched(watched);

  const jobs = { refresh: context.refresh, prune: context.prune, hurry: follower.hurry };
  return {
    setWatched: follower.setWatched,
    perform: (job: Job) =>
      (typeof job === "string" ? jobs[job]() : context.ingest.forget(job.forget)).finally(() =>
        announce(latest),
      ),
  };
}

let watched = false;
let current: ReturnType<typeof start>;

function restart(): void {
  try {
    current = start();
  } catch (error) {
    current = { setWatched() {}, perform: () => Promise.reject(error) };
    post({ changed: { progress: null, recordingError: messageOf(error) } });
    setTimeout(restart, timings.reopen);
  }
}

restart();

parentPort?.on("message", async (message: ConsoleMessage) => {
  if ("job" in message) {
    post({
      done: message.request,
      failure: await current.perform(message.job).then(() => undefined, messageOf),
    });
  } else {
    ({ watched } = message);
    current.setWatched(watched);
  }
});

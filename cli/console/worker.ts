import { parentPort, workerData } from "node:worker_threads";
import { watchOver } from "@/db/faults";
import { revisionOf } from "@/db/queries/watch";
import { openContext } from "@/lib/actions/open";
import { type FollowStatus, follow } from "@/lib/ingest/follow";
import { messageOf } from "@/lib/text/refusal";

export type Job = "refresh" | "prune" | { forget: string };

/** The console sends a job with a number, and gets the number back when the job is done. */
export type WorkerMessage = { changed: FollowStatus } | { done: number; failure?: string };

const RETRY_MS = 1000;

const post = (message: WorkerMessage) => parentPort?.postMessage(message);

/** Follows one database file, for as long as it is there. */
function start() {
  const context = openContext(workerData);
  const { isGone } = watchOver(context.db.$client);
  let latest: FollowStatus = { progress: null, trouble: null };
  let announced = "";

  function announce(status: FollowStatus): void {
    latest = status;
    const state = JSON.stringify([status.trouble ?? revisionOf(context.db), status]);
    if (state !== announced) post({ changed: status });
    announced = state;
  }

  const follower = follow(context.ingest, context, (status) => {
    if (!status.trouble || !isGone()) return announce(status);
    follower.stop();
    context.db.$client.close();
    restart();
  });
  const { ingest } = context;
  return (job: Job) =>
    (typeof job === "string" ? ingest[job]() : ingest.forget(job.forget)).finally(() => announce(latest));
}

let perform: (job: Job) => Promise<void>;

function restart(): void {
  try {
    perform = start();
  } catch (error) {
    perform = () => Promise.reject(error);
    post({ changed: { progress: null, trouble: messageOf(error) } });
    setTimeout(restart, RETRY_MS);
  }
}

restart();

parentPort?.on("message", async ({ request, job }: { request: number; job: Job }) => {
  post({ done: request, failure: await perform(job).then(() => undefined, messageOf) });
});

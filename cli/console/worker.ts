import { parentPort, workerData } from "node:worker_threads";
import { revisionOf } from "@/db/queries/watch";
import { openContext } from "@/lib/actions/open";
import { type FollowStatus, follow } from "@/lib/ingest/follow";
import { messageOf } from "@/lib/text/refusal";

/** The console sends a number to ask for a refresh, and gets it back when that is done. */
export type WorkerMessage = { changed: FollowStatus } | { refreshed: number; failure?: string };

const post = (message: WorkerMessage) => parentPort?.postMessage(message);
const context = openContext(workerData);

let latest: FollowStatus = { progress: null, trouble: null };
let announced = "";

function announce(status: FollowStatus): void {
  latest = status;
  const state = JSON.stringify([revisionOf(context.db), status]);
  if (state !== announced) post({ changed: status });
  announced = state;
}

follow(context.ingest, context, announce);

parentPort?.on("message", async (request: number) => {
  const failure = await context.refresh().then(() => undefined, messageOf);
  announce(latest);
  post({ refreshed: request, failure });
});

import { workerData } from "node:worker_threads";
import { readHere } from "./readers";

/** About a transaction's worth, so that reading goes on through a commit. */
const MAX_UNREAD = 40;

const { name, job, outbox, unread } = workerData;
for (const load of readHere(name, job)) {
  outbox.postMessage(load);
  Atomics.add(unread, 0, 1);
  Atomics.wait(unread, 0, MAX_UNREAD);
}
outbox.postMessage(null);

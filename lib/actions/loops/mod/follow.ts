import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { StateVersion } from "@/lib/actions/loops/guard/put-back-plan";
import { isSameVersion, readVersion } from "@/lib/actions/loops/guard/state";
import { statOf } from "@/lib/platform/files";

const POLL_MS = 5;
/** A hook that has changed its state file, and then left it alone for this long, is done with it. */
const DONE_MS = 500;

/**
 * Notes each version of a state file until the hooks have ended. A turn would last as long as the slowest of them, so
 * this ends sooner if another session is waiting and the loop's own hook is done.
 */
export async function follow(run: string, path: string, before: StateVersion, hooks: Promise<unknown>) {
  const versions = [before];
  let [last, haveEnded] = [before, false];
  const canYield = () => last !== before && Date.now() - last.at > DONE_MS && statOf(join(run, "yield"));

  void hooks.then(() => {
    haveEnded = true;
  });
  do {
    await sleep(POLL_MS);
    const now = readVersion(path);
    if (isSameVersion(last, now)) continue;
    versions.push(now);
    last = now;
  } while (!haveEnded && !canYield());
  return { versions, haveEnded };
}

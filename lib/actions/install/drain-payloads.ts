import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/domain/errors";
import { plural } from "@/domain/text/format";
import type { HomePaths } from "@/lib/home/paths";
import { TAP_FILE } from "@/lib/home/tap-files";
import { namesMatching } from "@/lib/platform/remove";
import type { Context } from "@/lib/runtime/context";

/** A hook that is still writing its payload, perhaps another config dir's, gets this long to finish. */
const HOOK_WAIT_MS = 1000;

/** The files in which payloads wait, unredacted, to be stored. */
export const rawPayloads = ({ spool, tap }: HomePaths): string[] => [
  ...namesMatching(spool, /^\d+(\.\d+)?$/).map((name) => join(spool, name)),
  ...namesMatching(tap, TAP_FILE).map((name) => join(tap, name)),
];

/** Stores what is waiting, and deletes what cannot be stored. Returns a sentence on any loss. */
export async function drainRawPayloads({ home, refresh }: Omit<Context, "db">): Promise<string | undefined> {
  // Listed first, since the hooks of another config folder may go on writing here.
  const waiting = rawPayloads(home);
  if (waiting.length === 0) return undefined;
  const drain = async () => {
    await refresh();
    if (waiting.some(existsSync)) await sleep(HOOK_WAIT_MS).then(refresh);
  };
  const why = await drain().then(() => "Their hooks had not finished.", messageOf);
  const left = waiting.filter(existsSync);
  for (const file of left) rmSync(file, { recursive: true, force: true });
  if (left.length === 0) return undefined;
  return `Deleted ${plural(left.length, "unredacted file")} of payloads that could not be stored. ${why}`;
}

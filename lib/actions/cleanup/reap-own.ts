import { openLock } from "@/db/lock";
import type { Leftover, TrashItem } from "@/domain/cleanup/leftover";
import { isOwnLoopFile } from "@/lib/claude/loops/state";
import { isOwnSessionFolder } from "@/lib/claude/sessions/folder";
import { whileReaping } from "@/lib/home/reaping";
import { readSettings } from "@/lib/home/settings";
import type { Context } from "@/lib/runtime/context";
import { findLeftovers } from "./leftovers/find";
import { reap } from "./reap";

const OLDER_THAN_MS = 24 * 3_600_000;
/** A session that is resumed while its files are being reaped waits for no more than this many. */
const AT_A_TIME = 20;

const isOwn = ({ kind, path }: Pick<Leftover, "kind" | "path">) =>
  kind === "session-folder" ? isOwnSessionFolder(path) : kind === "loop-state" && isOwnLoopFile(path);

/** What SessionStart does unasked: it trashes what hookscope alone wrote for sessions that are long over. */
export async function reapOwn(context: Context): Promise<TrashItem[]> {
  const { home } = context;
  const lock = openLock(home.reaperLock);
  if (!readSettings(home).settings.autoReap || !lock.tryAcquire()) return [];
  try {
    // An empty round clears the announcement of a reaper that was killed.
    await whileReaping(home, [], context.refresh);
    const filter = {
      olderThanMs: OLDER_THAN_MS,
      kinds: ["session-folder", "loop-state"] as const,
      only: isOwn,
      automatic: true,
    };
    const due = (await findLeftovers(context, filter)).leftovers.filter(({ sessionId }) => sessionId);
    const moved: TrashItem[] = [];
    while (due.length > 0) {
      const round = due.splice(0, AT_A_TIME);
      const sessionIds = round.flatMap(({ sessionId }) => sessionId ?? []);
      const paths = round.map(({ path }) => path);
      moved.push(...(await whileReaping(home, sessionIds, () => reap(context, { ...filter, paths }))).moved);
    }
    return moved;
  } finally {
    lock.release();
  }
}

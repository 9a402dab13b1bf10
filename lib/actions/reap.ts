import type { Reaped } from "@/lib/events/leftover";
import { moveToTrash } from "@/lib/home/trash";
import { messageOf } from "@/lib/text/refusal";
import type { Context } from "./context";
import { purge } from "./empty-trash";
import { findCandidates, type LeftoverFilter, withProgress } from "./leftovers/find";
import { judge } from "./leftovers/judge";
import { linksOnce, measure } from "./leftovers/measure";
import { lookAround } from "./leftovers/sight";
import { describeLeftover, logAction, logLoopEnd } from "./reap-log";

export interface ReapOptions extends LeftoverFilter {
  /** Only these leftovers. A path that is none is skipped, so this list needs no trust. */
  paths?: readonly string[];
  /** Deletes them, where the default is the trash. */
  purge?: boolean;
}

/** A long reap takes a fresh look at the sessions this often: one may be resumed while it runs. */
const RECHECK_MS = 250;

export async function reap(context: Context, options: ReapOptions = {}): Promise<Reaped> {
  const { home } = context;
  const reaped: Reaped = { moved: [], deleted: [], skipped: [] };
  const skip = (path: string, reason: string, failed = false) =>
    reaped.skipped.push({ path, reason, failed });
  const look = async () => {
    await context.refresh();
    return lookAround(context);
  };

  let sight = await look();
  const candidates = new Map((await findCandidates(context, options)).map((found) => [found.path, found]));
  const once = linksOnce();
  for (const path of withProgress([...new Set(options.paths ?? candidates.keys())], options)) {
    const candidate = candidates.get(path);
    const size = candidate && (await measure(path));
    if (!size) {
      if (options.paths) skip(path, "it is gone, or is no leftover");
      continue;
    }
    // What changed since the last look may be the work of a session that started since.
    if (
      performance.now() - sight.at > RECHECK_MS ||
      size.changedAt.getTime() > performance.timeOrigin + sight.at
    ) {
      sight = await look();
    }
    const { leftover, mayGo } = await judge(sight, candidate, once(size), options);
    if (!mayGo) {
      skip(path, leftover.reason);
      continue;
    }

    try {
      // Even a purge goes through the trash, so that a kill never leaves half a folder in its place.
      const item = await moveToTrash(home, leftover);
      if (candidate.loop) logLoopEnd(home, candidate.loop, "reaped");
      if (options.purge) {
        await purge(home, item, `Deleted ${describeLeftover(item)}`);
        reaped.deleted.push(leftover);
      } else {
        logAction(home, "reap", `Moved ${describeLeftover(item)} to the trash`, item);
        reaped.moved.push(item);
      }
    } catch (error) {
      skip(path, messageOf(error), true);
    }
  }
  await context.refresh();
  return reaped;
}

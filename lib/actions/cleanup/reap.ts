import { randomBytes } from "node:crypto";
import type { Reaped } from "@/domain/cleanup/leftover";
import { messageOf } from "@/domain/errors";
import { moveToTrash } from "@/lib/home/trash";
import type { Context } from "@/lib/runtime/context";
import { purge } from "./empty-trash";
import { findCandidates, type LeftoverFilter, withProgress } from "./leftovers/find";
import { judge } from "./leftovers/judge";
import { measure, sizeTogether } from "./leftovers/measure";
import { surveyUsage, type Usage } from "./leftovers/usage";
import { withExpiry } from "./list-trash";
import { describeLeftover, logAction, logLoopEnd } from "./log-action";

export interface ReapOptions extends LeftoverFilter {
  /** Only these leftovers. A path that is none is skipped, so this list needs no trust. */
  paths?: readonly string[];
  /** The `changedAt` of each, by path, when the user was asked. One that has changed since is skipped. */
  asked?: ReadonlyMap<string, Date | undefined>;
  /** Nobody has asked for this reap. */
  automatic?: boolean;
}

/** A long reap takes a fresh look at the sessions this often: one may be resumed while it runs. */
const RECHECK_MS = 250;

/** What changed since a look may be the work of a session that started since. lsof's looks are slow, so fewer. */
const isOutdated = ({ at, tookMs }: Usage, changedAt: Date) =>
  Date.now() > at + RECHECK_MS + 2 * tookMs || changedAt.getTime() > at;

export async function reap(context: Context, options: ReapOptions = {}): Promise<Reaped> {
  const { home } = context;
  const reaped: Reaped = { moved: [], deleted: [], heldBack: [], skipped: [] };
  const skip = (path: string, reason: string, failed = false) =>
    reaped.skipped.push({ path, reason, failed });
  const look = async () => {
    await context.refresh();
    return surveyUsage(context);
  };

  let usage = await look();
  const candidates = new Map((await findCandidates(context, options)).map((found) => [found.path, found]));
  const reapId = randomBytes(6).toString("hex");
  const together = sizeTogether();
  for (const path of withProgress([...new Set(options.paths ?? candidates.keys())], options)) {
    const candidate = candidates.get(path);
    const size = candidate && (await measure(path));
    if (!size) {
      if (options.paths) skip(path, "it is gone, or is no leftover");
      continue;
    }
    if (isOutdated(usage, size.changedAt)) usage = await look();
    const { leftover, list } = await judge(usage, candidate, size, options);
    if (list !== "leftovers") {
      if (list === "heldBack") reaped.heldBack.push(leftover);
      else skip(path, leftover.reason);
      continue;
    }
    if (options.asked && options.asked.get(path)?.getTime() !== size.changedAt.getTime()) {
      skip(path, "it has changed since you were asked");
      continue;
    }
    // A purge has deleted the earlier ones by now, so it shares no file with them.
    if (!options.purge) leftover.bytes = together(size);

    try {
      // Even a purge goes through the trash, so that a kill never leaves half a folder in its place.
      const item = await moveToTrash(home, { ...leftover, askedFor: !options.automatic, reapId });
      if (candidate.loop) logLoopEnd(home, candidate.loop, "reaped");
      if (options.purge) {
        await purge(home, item, `Deleted ${describeLeftover(item)}`);
        reaped.deleted.push(leftover);
      } else {
        logAction(home, "reap", `Moved ${describeLeftover(item)} to the trash`, item);
        reaped.moved.push(withExpiry(item));
      }
    } catch (error) {
      skip(path, messageOf(error), true);
    }
  }
  await context.refresh();
  return reaped;
}

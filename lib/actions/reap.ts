import { rm } from "node:fs/promises";
import { type Leftover, leftoverNouns, type Reaped, type TrashItem } from "@/lib/events/leftover";
import { deleteFromTrash, listTrash, moveToTrash } from "@/lib/home/trash";
import { surveyWith } from "@/lib/ingest/sources/processes";
import { formatBytes } from "@/lib/text/format";
import { messageOf } from "@/lib/text/refusal";
import type { Context } from "./context";
import { findCandidates, judge, type LeftoverFilter } from "./leftovers";
import { measure } from "./leftovers-measure";
import { logAction, logLoopEnd } from "./reap-log";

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
    return { survey: surveyWith(context.db, context.claude), at: performance.now() };
  };

  let sight = await look();
  const candidates = new Map((await findCandidates(context, options)).map((found) => [found.path, found]));
  for (const path of new Set(options.paths ?? candidates.keys())) {
    const candidate = candidates.get(path);
    const size = candidate && (await measure(path));
    if (!size) {
      if (options.paths) skip(path, "it is gone, or is no leftover");
      continue;
    }
    if (performance.now() - sight.at > RECHECK_MS) sight = await look();
    const { leftover, mayGo } = await judge(context, sight.survey, candidate, size, options);
    if (!mayGo) {
      skip(path, leftover.reason);
      continue;
    }

    try {
      const item = options.purge ? await rm(path, { recursive: true }) : await moveToTrash(home, leftover);
      if (item) reaped.moved.push(item);
      else reaped.deleted.push(leftover);
      if (candidate.loop) logLoopEnd(home, candidate.loop, "reaped");
      if (item) logAction(home, "reap", `Moved ${describe(item)} to the trash`, item);
      else logAction(home, "purge", `Deleted ${describe(leftover)}`, leftover);
    } catch (error) {
      skip(path, messageOf(error), true);
    }
  }
  await context.refresh();
  return reaped;
}

/** Deletes what is in the trash, or these items of it, for good. */
export async function emptyTrash(context: Context, items?: TrashItem[]): Promise<TrashItem[]> {
  const doomed = items ?? (await listTrash(context.home));
  for (const item of doomed) {
    await deleteFromTrash(context.home, item);
    logAction(context.home, "purge", `Deleted ${describe(item)} from the trash`, item);
  }
  await context.refresh();
  return doomed;
}

const describe = ({ kind, path, bytes }: Leftover) =>
  `the ${leftoverNouns[kind]} ${path} (${formatBytes(bytes)})`;

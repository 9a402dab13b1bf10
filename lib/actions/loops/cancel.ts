import { setTimeout } from "node:timers/promises";
import { findLoop } from "@/db/queries/loops";
import type { Leftover, TrashItem } from "@/domain/cleanup/leftover";
import { Refusal } from "@/domain/errors";
import type { Loop } from "@/domain/loops/loop";
import { shortId } from "@/domain/text/format";
import { measure } from "@/lib/actions/cleanup/leftovers/measure";
import { logAction, logLoopEnd } from "@/lib/actions/cleanup/log-action";
import { isStateOf, readLoopFile } from "@/lib/claude/loops/state";
import type { HomePaths } from "@/lib/home/paths";
import { moveToTrash } from "@/lib/home/trash";
import { ifMissing } from "@/lib/platform/async-files";
import type { Context } from "@/lib/runtime/context";
import { type Cancellation, holdCancellation, removePendingRewrites } from "./hold-cancellation";

export interface Cancelled extends Cancellation {
  loop: Loop;
  /** What happened, and to whose loop, in a sentence. */
  summary: string;
}

/**
 * Ends a loop, for its owner and for any victim, by moving its state file to the trash. This process then
 * keeps the file from coming back for as long as it lives; one that is about to exit must hand that on.
 */
export async function cancelLoop(context: Context, id: string): Promise<Cancelled> {
  const { db, home } = context;
  await context.refresh();
  const loop = findLoop(db, id);
  const { path, owner } = loop;

  // The file decides, not the status: a cancelled loop whose file was put back can be cancelled again.
  const state = await readWhole(path);
  const item = isStateOf(loop, state) && (await trashLoopFile(home, loop, "its loop was cancelled"));
  if (!item) {
    const over = loop.status === "cancelled" ? "has already been cancelled" : "has already ended";
    throw new Refusal(`Loop ${shortId(loop.id)} ${over}. See \`hookscope loops\` for those that are active.`);
  }

  const whose = owner
    ? `the loop of its owner, session ${shortId(owner)}`
    : "the loop for its owner, who is not known";
  const summary = `Cancelled loop ${shortId(loop.id)}. This ends ${whose}.`;
  logLoopEnd(home, loop, "cancelled");
  logAction(home, "cancel-loop", summary, item);

  const cancellation = await keepRemoved(home, item, state?.iteration ?? null);
  await context.refresh();
  return { ...cancellation, loop: findLoop(db, loop.id), summary };
}

/** Undefined when the file has just gone. */
export async function trashLoopFile(
  home: HomePaths,
  { id: loopId, path, owner: sessionId, folder: project }: Pick<Loop, "id" | "path" | "owner" | "folder">,
  reason: string,
  successor?: Leftover["successor"],
): Promise<TrashItem | undefined> {
  const size = await measure(path);
  if (!size) return undefined;
  const leftover = { path, bytes: size.bytes, sessionId, project, reason, loopId, successor };
  return moveToTrash(home, { kind: "loop-state", ...leftover }).catch(ifMissing);
}

/** Keeps a plugin's hook from writing back a state file that is in the trash. */
export async function keepRemoved(home: HomePaths, item: TrashItem, iteration: number | null) {
  const cancellation: Cancellation = { trashId: item.id, iteration };
  await removePendingRewrites(item);
  void holdCancellation(home, cancellation);
  return cancellation;
}

/** A hook that rewrites the file in place leaves it empty for an instant, and then it names no loop. */
export async function readWhole(path: string) {
  for (let tries = 1; ; tries++) {
    const state = readLoopFile(path);
    if (state?.prompt !== "" || state.damage === null || tries === 50) return state;
    await setTimeout(20);
  }
}

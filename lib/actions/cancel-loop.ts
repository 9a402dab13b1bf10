import { setTimeout } from "node:timers/promises";
import { findLoop } from "@/db/queries/loops";
import { readLoopFile } from "@/lib/claude/loop-state";
import type { Loop } from "@/lib/events/loop";
import { moveToTrash } from "@/lib/home/trash";
import { ifMissing } from "@/lib/home/trash-files";
import { shortId } from "@/lib/text/format";
import { Refusal } from "@/lib/text/refusal";
import { type Cancellation, holdCancellation, removePendingRewrites } from "./cancel-loop-hold";
import type { Context } from "./context";
import { measure } from "./leftovers-measure";
import { logAction, logLoopEnd } from "./reap-log";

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
  const size = await measure(path);
  const item =
    size && state?.loopId === loop.id
      ? await moveToTrash(home, {
          path,
          kind: "loop-state",
          bytes: size.bytes,
          sessionId: owner,
          project: loop.folder,
          reason: "its loop was cancelled",
          loopId: loop.id,
        }).catch(ifMissing)
      : undefined;
  if (!item) {
    const over = loop.status === "cancelled" ? "has already been cancelled" : "has already ended";
    throw new Refusal(`Loop ${shortId(loop.id)} ${over}. See \`hookscope loops\` for those that are active.`);
  }

  const whose = owner
    ? `the loop of its owner, session ${owner}`
    : "the loop for its owner, who is not known";
  const summary = `Cancelled loop ${shortId(loop.id)}. This ends ${whose}.`;
  logLoopEnd(home, loop, "cancelled");
  logAction(home, "cancel-loop", summary, item);

  const cancellation = { trashId: item.id, iteration: state?.iteration ?? null };
  await removePendingRewrites(item);
  void holdCancellation(home, cancellation);
  await context.refresh();
  return { ...cancellation, loop: findLoop(db, loop.id), summary };
}

/** A hook that rewrites the file in place leaves it empty for an instant, and then it names no loop. */
async function readWhole(path: string) {
  for (let tries = 1; ; tries++) {
    const state = readLoopFile(path);
    if (state?.prompt !== "" || state.damage === null || tries === 50) return state;
    await setTimeout(20);
  }
}

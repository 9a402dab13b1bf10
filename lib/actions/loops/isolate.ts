import { readFileSync, writeFileSync } from "node:fs";
import { historyOf } from "@/db/queries/history";
import { findLoop } from "@/db/queries/loops";
import { getSession } from "@/db/queries/sessions";
import type { TrashItem } from "@/domain/cleanup/leftover";
import { Refusal } from "@/domain/errors";
import { shortId } from "@/domain/text/format";
import { logAction, logLoopEnd } from "@/lib/actions/cleanup/log-action";
import { requireHooks } from "@/lib/actions/install/install";
import { withCounter } from "@/lib/claude/loops/counter";
import { createOwnLoop, removeOwnLoop, startObservation } from "@/lib/claude/loops/own-loop";
import { isStateOf, readLoopFile } from "@/lib/claude/loops/state";
import { isSafeId } from "@/lib/claude/paths";
import { whyNotIsolable } from "@/lib/findings/analysis/loops/isolation";
import { spoolObservation } from "@/lib/home/spool";
import type { Context, Places } from "@/lib/runtime/context";
import { placesOfSession } from "@/lib/runtime/session-places";
import { type Cancelled, keepRemoved, readWhole, trashLoopFile } from "./cancel";

/**
 * Moves another plugin's state file to the trash, and carries its loop on as ours, in its owner alone. As
 * after a cancel, a process that is about to exit must hand on the watch for the file's return.
 */
export async function isolateLoop(context: Context, id: string): Promise<Cancelled> {
  const { db, home, env } = context;
  await context.refresh();
  const loop = findLoop(db, id);
  const { owner } = loop;
  const refusal = (why: string) => new Refusal(`Loop ${shortId(loop.id)} ${why}`);
  const cancelInstead = `To end it for everyone: hookscope loop cancel ${shortId(loop.id)}`;
  const over = "is over. See `hookscope loops` for those that are active.";

  const state = await readWhole(loop.path);
  if (!state || !isStateOf(loop, state)) throw refusal(over);
  const obstacle = whyNotIsolable(historyOf(db, loop.worktree, new Date()), loop) ?? state.damage;
  if (obstacle || !owner || !isSafeId(owner) || state.prompt === "") {
    const why = obstacle ?? (state.prompt === "" ? "it has no prompt" : "it has no known owner");
    throw refusal(`cannot be carried on, because ${why}. ${cancelInstead}`);
  }
  const project = getSession(db, owner)?.project ?? loop.folder;
  requireHooks(placesOfSession(context, owner), project, "keep a loop running");

  // Ours comes first, so that at no moment could the owner stop.
  const ours = createOwnLoop(project, owner, state, env);
  if (!ours) throw refusal(`belongs to a session that has a hookscope loop already. ${cancelInstead}`);
  const successor = { path: ours.path, loopId: ours.loopId };
  let item: TrashItem | undefined;
  try {
    item = await trashLoopFile(home, loop, "its loop was isolated", successor);
  } finally {
    if (!item) removeOwnLoop(ours.path);
  }
  if (!item) throw refusal(over);

  const summary = `Isolated loop ${shortId(loop.id)}. It goes on as loop ${shortId(ours.loopId)}, in session ${shortId(owner)} alone.`;
  logLoopEnd(home, loop, "isolated");
  spoolObservation(home, owner, startObservation(ours, env));
  logAction(home, "isolate-loop", summary, item);

  const cancellation = await keepRemoved(home, item, state.iteration);
  await context.refresh();
  return { ...cancellation, loop: findLoop(db, loop.id), summary };
}

/** Before an isolated loop's file goes back, it takes over the count of the loop that has carried it on. */
export function catchUpWithSuccessor({ successor, path, storedAt }: TrashItem): void {
  if (!successor) return;
  const loop = readLoopFile(successor.path);
  if (loop?.loopId !== successor.loopId) {
    throw new Refusal(
      `This loop went on as loop ${shortId(successor.loopId)}, which is no longer running, so its old state file stays in the trash. If that loop was cancelled or reaped, restore it. The old file is at ${storedAt}.`,
    );
  }
  if (loop.iteration === null) return;
  writeFileSync(storedAt, withCounter(path, readFileSync(storedAt, "utf8"), loop.iteration));
}

/** Once an isolated loop's file is back, the loop that carried it on has to go, or its owner would have two. */
export function endSuccessor({ home }: Places, { successor, sessionId }: TrashItem): void {
  const loop = successor && readLoopFile(successor.path);
  if (!loop || loop.loopId !== successor.loopId || !removeOwnLoop(loop.path)) return;
  logLoopEnd(home, { ...loop, id: loop.loopId, owner: sessionId }, "cancelled");
}

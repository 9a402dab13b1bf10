import { findLoop } from "@/db/queries/loops";
import { getSession } from "@/db/queries/sessions";
import { readLoopFile } from "@/lib/claude/loop-state";
import { createOwnLoop, removeOwnLoop, startFact } from "@/lib/claude/own-loop";
import { isSafeId } from "@/lib/claude/paths";
import type { TrashItem } from "@/lib/events/leftover";
import { canIsolate } from "@/lib/events/loop";
import { isOwnLoop } from "@/lib/events/own-loop";
import { spoolFact } from "@/lib/home/spool";
import { shortId } from "@/lib/text/format";
import { Refusal } from "@/lib/text/refusal";
import { type Cancelled, keepRemoved, readWhole, trashLoopFile } from "./cancel-loop";
import type { Context, Places } from "./context";
import { requireHooks } from "./install";
import { logAction, logLoopEnd } from "./reap-log";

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
  if (state?.loopId !== loop.id) throw refusal(over);
  if (isOwnLoop(loop)) throw refusal("is hookscope's own, so only its owner feels it already.");
  if (!canIsolate(loop))
    throw refusal(`cannot be carried on: its plugin does more than repeat a prompt. ${cancelInstead}`);
  if (!owner || !isSafeId(owner)) throw refusal(`has no known owner to bind it to. ${cancelInstead}`);
  if (state.damage || state.prompt === "") {
    throw refusal(`cannot be carried on: ${state.damage ?? "it has no prompt"}. ${cancelInstead}`);
  }
  const project = getSession(db, owner)?.project ?? loop.folder;
  requireHooks(context, project, "keep a loop running");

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

  const summary = `Isolated loop ${shortId(loop.id)}. It goes on as loop ${shortId(ours.loopId)}, in session ${owner} alone.`;
  logLoopEnd(home, loop, "isolated");
  spoolFact(home, owner, startFact(ours, env));
  logAction(home, "isolate-loop", summary, item);

  const cancellation = await keepRemoved(home, item, state.iteration);
  await context.refresh();
  return { ...cancellation, loop: findLoop(db, loop.id), summary };
}

/** Once an isolated loop's file is back, the loop that carried it on has to go, or its owner would have two. */
export function endSuccessor({ home }: Places, { successor, sessionId }: TrashItem): void {
  const loop = successor && readLoopFile(successor.path);
  if (!loop || loop.loopId !== successor.loopId || !removeOwnLoop(loop.path)) return;
  logLoopEnd(home, { ...loop, id: loop.loopId, owner: sessionId }, "cancelled");
}

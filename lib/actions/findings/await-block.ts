import { setTimeout as sleep } from "node:timers/promises";
import type { Db } from "@/db/open";
import { getEvent, lastPayload, listEventRows } from "@/db/queries/events";
import { getSession } from "@/db/queries/sessions";
import { statOf } from "@/lib/platform/files";
import type { openContext } from "@/lib/runtime/open";
import { timings } from "@/lib/runtime/timings";

/** A busy client can reach the Stop after a block, which may be its last hook, before its transcript has the block. */
export async function awaitBlock({ db, update }: ReturnType<typeof openContext>, sessionId: string) {
  const transcript = () => getSession(db, sessionId)?.transcript ?? "";
  const catchUp = () => update("running", { changed: transcript() ? [transcript()] : [] });

  await catchUp();
  const deadline = performance.now() + timings.blockArrives;
  while (lacksBlock(db, sessionId) && statOf(transcript()) && performance.now() < deadline) {
    await sleep(timings.transcriptLags);
    await catchUp();
  }
}

function lacksBlock(db: Db, sessionId: string): boolean {
  const stop = lastPayload(db, sessionId);
  if (stop?.kind !== "Stop" || !getEvent(db, stop.id)?.data.stop_hook_active) return false;
  const lastOf = (kinds: string[], span: { from?: Date; to?: Date }) =>
    listEventRows(db, { sessionId, kinds, ...span, latest: 1 }).items[0];
  const blocked = lastOf(["Stop"], { to: new Date(+stop.at - 1) });
  // Rows are written in order, so a later reply shows that there is no more to come.
  return !!blocked && !lastOf(["stop.block", "model.reply"], { from: new Date(+blocked.at + 1) });
}

import { cancellationsSince } from "@/db/queries/loops";
import type { Loop } from "@/domain/loops/loop";
import { getTrashItem } from "@/lib/home/trash";
import type { Context } from "@/lib/runtime/context";

/** Of these loops, the cancelled ones whose state file is still in the trash: its id there, by the loop's. */
export async function listRestorable(
  { db, home }: Context,
  loops: readonly Loop[],
): Promise<Map<string, string>> {
  const cancelled = loops.filter(({ status }) => status === "cancelled");
  const restorable = new Map<string, string>();
  if (cancelled.length === 0) return restorable;
  const since = new Date(Math.min(...cancelled.map(({ startedAt }) => +startedAt)));
  for (const { loopId, trashId } of cancellationsSince(db, since)) {
    const isListed = cancelled.some(({ id }) => id === loopId);
    if (isListed && (await getTrashItem(home, trashId))) restorable.set(loopId, trashId);
  }
  return restorable;
}

import { type Reaped, TRASH_DAYS, type TrashItem } from "@/domain/cleanup/leftover";
import { messageOf } from "@/domain/errors";
import type { HomePaths } from "@/lib/home/paths";
import { deleteFromTrash } from "@/lib/home/trash";
import type { Context } from "@/lib/runtime/context";
import { measure, sizeTogether } from "./leftovers/measure";
import { listTrashWithExpiry } from "./list-trash";
import { describeLeftover, logAction } from "./log-action";

/** Logs first, because the deleting can take minutes and be killed. The next sweep then finishes it. */
export async function purge(home: HomePaths, item: TrashItem, summary: string): Promise<void> {
  if (!item.halfDeleted) logAction(home, "purge", summary, item);
  await deleteFromTrash(home, item);
}

/** These items with the space that deleting them all would free now. */
export async function measureTrash<Item extends TrashItem>(items: readonly Item[]): Promise<Item[]> {
  const together = sizeTogether();
  const measured: Item[] = [];
  for (const item of items) {
    const size = await measure(item.storedAt);
    measured.push({ ...item, bytes: size ? together(size) : 0 });
  }
  return measured;
}

/** Deletes these items for good, and tells what each freed. One that cannot be deleted does not hold up the others. */
export async function emptyTrash(context: Context, items: readonly TrashItem[], why = ""): Promise<Reaped> {
  const emptied: Reaped = { moved: [], deleted: [], heldBack: [], skipped: [] };
  for (const recorded of items) {
    const item = { ...recorded, bytes: (await measure(recorded.storedAt))?.bytes ?? 0 };
    await purge(context.home, item, `Deleted ${describeLeftover(item)} from the trash${why}`).then(
      () => emptied.deleted.push(item),
      (error) => emptied.skipped.push({ path: item.storedAt, reason: messageOf(error), failed: true }),
    );
  }
  if (items.length > 0) await context.refresh();
  return emptied;
}

/** Deletes what has had its time in the trash, and finishes any deletion that was cut short. */
export async function expireTrash(context: Context): Promise<Reaped> {
  const now = new Date();
  const due = (await listTrashWithExpiry(context.home)).filter(
    ({ halfDeleted, expiresAt }) => halfDeleted || (expiresAt !== null && expiresAt <= now),
  );
  return emptyTrash(context, due, ` after ${TRASH_DAYS} days`);
}

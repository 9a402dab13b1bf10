import { amountOf, timeLeft } from "@/domain/cleanup/describe-leftovers";
import type { Leftover, ListedTrashItem, Reaped } from "@/domain/cleanup/leftover";
import { Refusal } from "@/domain/errors";
import { formatAgo, formatBytes, plural, shortId } from "@/domain/text/format";
import { expireTrash } from "@/lib/actions/cleanup/empty-trash";
import type { Context } from "@/lib/runtime/context";
import { type Columns, say, warn } from "./output";

/* What `reap` and `trash` both say. */

export const leftoverColumns: Columns<Leftover> = {
  size: ({ bytes }) => formatBytes(bytes),
  session: ({ sessionId }) => sessionId && shortId(sessionId),
  kind: ({ kind }) => kind,
  "last event": ({ lastEventAt }) => (lastEventAt ? formatAgo(lastEventAt, new Date()) : null),
  path: ({ path }) => path,
  reason: ({ reason, warning }) => (warning ? `${reason}. ${warning}` : reason),
};

export const trashColumns: Columns<ListedTrashItem> = {
  id: ({ id }) => shortId(id),
  reap: ({ reapId }) => (reapId ? shortId(reapId) : null),
  expires: (item) => timeLeft(item, new Date()),
  ...leftoverColumns,
};

export function sayDeleted(deleted: readonly Leftover[]): void {
  if (deleted.length > 0) say(`\nDeleted ${amountOf(deleted)}, which frees that space.`);
}

export async function sweepTrash(context: Context): Promise<void> {
  const { deleted, skipped } = await expireTrash(context);
  if (deleted.length > 0) warn(`Deleted ${amountOf(deleted)} whose time in the trash was up.`);
  for (const { path, reason } of skipped) warn(`${path}: ${reason}`);
}

export function throwFailures(skipped: Reaped["skipped"], verb: string): void {
  const failures = skipped.filter(({ failed }) => failed);
  for (const { path, reason } of failures) warn(`${path}: ${reason}`);
  if (failures.length === 0) return;
  throw new Refusal(
    `Could not ${verb} ${plural(failures.length, "leftover")}. Mend the cause above and try again.`,
  );
}

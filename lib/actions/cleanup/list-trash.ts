import { type ListedTrashItem, TRASH_DAYS, type TrashItem } from "@/domain/cleanup/leftover";
import { isOwnSessionFolder } from "@/lib/claude/sessions/folder";
import type { HomePaths } from "@/lib/home/paths";
import { listTrash } from "@/lib/home/trash";
import { textOf } from "@/lib/platform/files";

/** Only what was reaped has a `lastEventAt`. The rest is the state of a loop that was cancelled or isolated. */
const wasReaped = ({ lastEventAt }: TrashItem) => lastEventAt !== undefined;

/** A reaped loop that names its owner, and so can come back without capturing anybody else. */
export function isPausedLoop(item: TrashItem): boolean {
  const { kind, sessionId, path, storedAt } = item;
  if (kind !== "loop-state" || sessionId === null || !wasReaped(item)) return false;
  return path.includes(sessionId) || (textOf(storedAt) ?? "").includes(sessionId);
}

/**
 * The content decides, not the record alone: a file may be written just as its folder is moved, and earlier
 * releases took more unasked, and did not record who had asked.
 */
function mayExpire(item: TrashItem): boolean {
  if (item.halfDeleted) return true;
  if (isPausedLoop(item)) return false;
  if (item.askedFor) return true;
  return item.kind === "session-folder" ? isOwnSessionFolder(item.storedAt) : item.warning === undefined;
}

export const withExpiry = (item: TrashItem): ListedTrashItem => ({
  ...item,
  expiresAt: mayExpire(item) ? new Date(item.trashedAt.getTime() + TRASH_DAYS * 86_400_000) : null,
});

export const listTrashWithExpiry = async (home: HomePaths) => (await listTrash(home)).map(withExpiry);

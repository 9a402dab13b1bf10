import { dirname } from "node:path";
import { onlyMatch } from "@/db/queries/match";
import { leftoverNouns, type TrashItem } from "@/domain/cleanup/leftover";
import { groupBy, unique } from "@/domain/collections";
import { messageOf, Refusal } from "@/domain/errors";
import { formatList, plural, shortId } from "@/domain/text/format";
import { catchUpWithSuccessor, endSuccessor } from "@/lib/actions/loops/isolate";
import { listTrash } from "@/lib/home/trash";
import { isOurFolder, isWithin, lstatOf } from "@/lib/platform/async-files";
import type { Context } from "@/lib/runtime/context";
import { type LeftoverFilter, withProgress } from "./leftovers/find";
import { logAction } from "./log-action";
import { mergeBack } from "./merge-back";

const wording = { noun: "item in the trash", list: "trash" };

export interface Restored extends TrashItem {
  /** Of a folder that was merged into a newer one: what stayed in the trash, as a sentence. */
  remainder?: string;
}

/**
 * Undoes a reap, a cancel or an isolate. Each whole or shortened id is that of an item in the trash, or of a reap
 * with all its items. It restores as many as it can, and tells why each of the others could not be.
 */
export async function restoreAll(
  context: Context,
  ids: readonly string[],
  onProgress?: LeftoverFilter["onProgress"],
) {
  const trash = await listTrash(context.home);
  const named = [
    ...trash.map((item) => ({ id: item.id, items: [item] })),
    ...[...groupBy(trash, ({ reapId }) => reapId)].flatMap(([id, items]) => (id ? { id, items } : [])),
  ];
  const items = unique(ids.flatMap((id) => onlyMatch(named, id, wording).items));
  const restored: Restored[] = [];
  const refusals: string[] = [];
  for (const item of withProgress(items, { onProgress })) {
    try {
      restored.push(await putBack(context, item));
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  await context.refresh();
  return { restored, refusals };
}

async function putBack(context: Context, item: TrashItem): Promise<Restored> {
  const { home, claude } = context;
  if (item.halfDeleted) {
    throw new Refusal(`${item.path} is partly deleted. Copy what you need from ${item.storedAt}.`);
  }
  // These lie in /tmp, where anyone may have taken the name since.
  const root = [claude.sessionFolders, ...claude.temp].find((folder) => isWithin(folder, item.path));
  for (const parent of root ? [root, dirname(item.path)] : []) {
    if ((await lstatOf(parent)) && !(await isOurFolder(parent))) {
      throw new Refusal(`${parent} is now a symlink or someone else's. Remove it, then restore again.`);
    }
  }
  catchUpWithSuccessor(item);
  const { cameBack, stayed } = await mergeBack(home, item);
  const remainder = stayed.length > 0 ? describeRemainder(item, stayed) : undefined;
  if (!cameBack) {
    throw new Refusal(
      `${item.path} exists again, and a restore never overwrites. ${remainder ?? `Move it aside and restore again, or copy what you need from ${item.storedAt}.`}`,
    );
  }
  endSuccessor(context, item);
  logAction(home, "restore", `Restored the ${leftoverNouns[item.kind]} ${item.path}`, item);
  return { ...item, remainder };
}

const NAMES_SHOWN = 10;

function describeRemainder({ id, storedAt }: TrashItem, stayed: readonly string[]): string {
  const rest = stayed.length > NAMES_SHOWN ? [plural(stayed.length - NAMES_SHOWN, "other")] : [];
  const names = formatList([...stayed.slice(0, NAMES_SHOWN), ...rest]);
  return `What would overwrite something newer stayed in the trash, as ${shortId(id)}: ${names}. Copy what you need from ${storedAt}.`;
}

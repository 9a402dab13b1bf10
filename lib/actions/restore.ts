import { dirname } from "node:path";
import { onlyMatch } from "@/db/queries/match";
import { leftoverNouns, type TrashItem } from "@/lib/events/leftover";
import { listTrash, takeFromTrash } from "@/lib/home/trash";
import { isOurFolder, isWithin, lookAt } from "@/lib/home/trash-files";
import { messageOf, Refusal } from "@/lib/text/refusal";
import type { Context } from "./context";
import { endSuccessor } from "./isolate-loop";
import { logAction } from "./reap-log";

const wording = { noun: "item in the trash", list: "trash" };

/** Undoes a reap, a cancel or an isolate: puts the trash item with this whole or shortened id back where it was. */
export async function restore(context: Context, id: string): Promise<TrashItem> {
  const item = onlyMatch(await listTrash(context.home), id, wording);
  await putBack(context, item);
  await context.refresh();
  return item;
}

/** Restores as many of these as it can. Returns why each of the others could not be. */
export async function restoreAll(context: Context, ids: readonly string[]): Promise<string[]> {
  const trash = await listTrash(context.home);
  const refusals: string[] = [];
  for (const id of ids) {
    try {
      await putBack(context, onlyMatch(trash, id, wording));
    } catch (error) {
      refusals.push(messageOf(error));
    }
  }
  await context.refresh();
  return refusals;
}

async function putBack(context: Context, item: TrashItem): Promise<void> {
  const { home, claude } = context;
  if (item.halfDeleted) {
    throw new Refusal(`${item.path} is partly deleted. Copy what you need from ${item.storedAt}.`);
  }
  // These lie in /tmp, where anyone may have taken the name since.
  const root = [claude.sessionFolders, ...claude.temp].find((folder) => isWithin(folder, item.path));
  for (const parent of root ? [root, dirname(item.path)] : []) {
    if ((await lookAt(parent)) && !(await isOurFolder(parent))) {
      throw new Refusal(`${parent} is now a symlink or someone else's. Remove it, then restore again.`);
    }
  }
  if (!(await takeFromTrash(home, item))) {
    throw new Refusal(
      `${item.path} exists again, and a restore never overwrites. Move it aside and restore again, or copy what you need from ${item.storedAt}.`,
    );
  }
  endSuccessor(context, item);
  logAction(home, "restore", `Restored the ${leftoverNouns[item.kind]} ${item.path}`, item);
}

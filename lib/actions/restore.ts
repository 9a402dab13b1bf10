import { dirname } from "node:path";
import { onlyMatch } from "@/db/queries/match";
import { leftoverNouns, type TrashItem } from "@/lib/events/leftover";
import { listTrash, takeFromTrash } from "@/lib/home/trash";
import { isOurFolder, lookAt } from "@/lib/home/trash-files";
import { Refusal } from "@/lib/text/refusal";
import type { Context } from "./context";
import { endSuccessor } from "./isolate-loop";
import { logAction } from "./reap-log";

/** Undoes a reap, a cancel or an isolate: puts the trash item with this whole or shortened id back where it was. */
export async function restore(context: Context, id: string): Promise<TrashItem> {
  const { home, claude } = context;
  const item = onlyMatch(await listTrash(home), id, { noun: "item in the trash", list: "trash" });

  const parent = dirname(item.path);
  if (parent === claude.sessionFolders && (await lookAt(parent)) && !(await isOurFolder(parent))) {
    throw new Refusal(`${parent} is now a symlink or someone else's. Remove it, then restore again.`);
  }
  if (!(await takeFromTrash(home, item))) {
    throw new Refusal(
      `${item.path} exists again, and a restore never overwrites. Move it aside and restore again, or copy what you need from ${item.storedAt}.`,
    );
  }
  endSuccessor(context, item);
  logAction(home, "restore", `Restored the ${leftoverNouns[item.kind]} ${item.path}`, item);
  await context.refresh();
  return item;
}

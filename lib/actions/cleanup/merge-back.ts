import { readFile, rmdir, unlink } from "node:fs/promises";
import { join, relative } from "node:path";
import type { TrashItem } from "@/domain/cleanup/leftover";
import { isOwnFile } from "@/lib/claude/sessions/folder";
import type { HomePaths } from "@/lib/home/paths";
import { deleteFromTrash, resizeInTrash, takeFromTrash } from "@/lib/home/trash";
import { isOurFolder, lstatOf, moveIfFree, namesIn } from "@/lib/platform/async-files";
import { measure } from "./leftovers/measure";

export interface Merged {
  /** False when every part of it would have overwritten something. */
  cameBack: boolean;
  /** What is still in the trash, as paths inside the item. */
  stayed: string[];
}

/** Puts an item back. Into a folder that exists again goes whatever overwrites nothing, at any depth. */
export async function mergeBack(home: HomePaths, item: TrashItem): Promise<Merged> {
  if (await takeFromTrash(home, item)) return { cameBack: true, stayed: [] };
  if (!(await areFolders(item.storedAt, item.path))) return { cameBack: false, stayed: [] };

  const stayed: string[] = [];
  let moved = false;
  async function merge(source: string, target: string): Promise<void> {
    for (const name of await namesIn(source)) {
      const [from, to] = [join(source, name), join(target, name)];
      if (await moveIfFree(from, to)) moved = true;
      else if (await areFolders(from, to)) {
        await merge(from, to);
        if ((await namesIn(from)).length === 0) await rmdir(from);
      } else if (await isRedundant(from, to)) await unlink(from);
      else stayed.push(relative(item.storedAt, from));
    }
  }
  await merge(item.storedAt, item.path);

  if (stayed.length === 0) await deleteFromTrash(home, item);
  else await resizeInTrash(home, item, (await measure(item.storedAt))?.bytes ?? 0);
  return { cameBack: moved || stayed.length === 0, stayed };
}

const areFolders = async (a: string, b: string) => (await isOurFolder(a)) && (await isOurFolder(b));

const COMPARED_BYTES = 10_000_000;

/** Whether the file in place makes the stored one needless: it is the same, or hookscope wrote both. */
async function isRedundant(stored: string, present: string): Promise<boolean> {
  if (isOwnFile(stored) && isOwnFile(present)) return true;
  const [a, b] = [await lstatOf(stored), await lstatOf(present)];
  if (!a?.isFile() || !b?.isFile() || a.size !== b.size || a.size > COMPARED_BYTES) return false;
  return (await readFile(stored)).equals(await readFile(present));
}

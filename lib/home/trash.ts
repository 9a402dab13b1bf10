import { randomBytes } from "node:crypto";
import { mkdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Leftover, type TrashItem, trashItemSchema } from "@/domain/cleanup/leftover";
import { codeOf, Refusal } from "@/domain/errors";
import { parseJson } from "@/domain/text/json";
import { ifMissing, isOurFolder, lstatOf, moveIfFree, namesIn, removeTree } from "@/lib/platform/async-files";
import type { HomePaths } from "./paths";

/*
 * An item is a manifest, `<trash>/<id>.json`, and the thing itself, renamed to `<id>`. The manifest is
 * written first and removed last, and counts only while the thing is where it says. So whenever a process
 * is killed, the thing is either in its old place or listed in the trash. Before a deletion the manifest
 * becomes `<id>.deleting`, so that what a kill leaves of the thing never passes for the whole.
 */
const manifestOf = (home: HomePaths, id: string) => join(home.trash, `${id}.json`);

const deletingOf = (home: HomePaths, id: string) => join(home.trash, `${id}.deleting`);

const PRIVATE = { recursive: true, mode: 0o700 };

/** Renames a leftover into the trash: ours if it is on the same file system, else one beside it. */
export async function moveToTrash(home: HomePaths, leftover: Leftover): Promise<TrashItem> {
  await mkdir(home.trash, PRIVATE);
  try {
    return await moveInto(home.trash, home, leftover);
  } catch (error) {
    // Device numbers cannot foretell this: a rename also fails between two mounts of one file system.
    if (codeOf(error) !== "EXDEV") throw error;
    return moveInto(await createTrashBeside(leftover.path), home, leftover);
  }
}

async function moveInto(folder: string, home: HomePaths, leftover: Leftover): Promise<TrashItem> {
  const id = randomBytes(6).toString("hex");
  const item = trashItemSchema.parse({ id, ...leftover, trashedAt: new Date(), storedAt: join(folder, id) });
  await writeFile(manifestOf(home, id), JSON.stringify(item), { flag: "wx", mode: 0o600 });
  try {
    await rename(item.path, item.storedAt);
    return item;
  } catch (error) {
    await rm(manifestOf(home, id));
    throw error;
  }
}

async function createTrashBeside(path: string): Promise<string> {
  const folder = join(dirname(path), `.hookscope-trash-${process.getuid?.()}`);
  await mkdir(folder, PRIVATE);
  if (!(await isOurFolder(folder))) {
    throw new Refusal(`${folder} is a symlink or someone else's, so it cannot be the trash. Remove it.`);
  }
  await writeFile(join(folder, ".gitignore"), "*\n");
  return folder;
}

/** The newest first. */
export async function listTrash(home: HomePaths): Promise<TrashItem[]> {
  const items: TrashItem[] = [];
  for (const name of await namesIn(home.trash)) {
    const [, id = "", state] = /^(.+)\.(json|deleting)$/.exec(name) ?? [];
    const item =
      state === "json" ? await getTrashItem(home, id) : state && (await readManifest(deletingOf(home, id)));
    if (item) items.push(state === "json" ? item : { ...item, halfDeleted: true });
  }
  return items.sort((a, b) => b.trashedAt.getTime() - a.trashedAt.getTime());
}

export async function getTrashItem(home: HomePaths, id: string): Promise<TrashItem | undefined> {
  const item = await readManifest(manifestOf(home, id));
  return item && (await lstatOf(item.storedAt)) ? item : undefined;
}

async function readManifest(path: string): Promise<TrashItem | undefined> {
  const text = await readFile(path, "utf8").catch(ifMissing);
  return trashItemSchema.safeParse(parseJson(text ?? "").value).data;
}

/** Puts an item back where it was. Returns false, and changes nothing, if something else is there. */
export async function takeFromTrash(home: HomePaths, item: TrashItem): Promise<boolean> {
  await mkdir(dirname(item.path), PRIVATE);
  const moved = await moveIfFree(item.storedAt, item.path);
  if (moved) await forget(home, item);
  return moved;
}

/** For an item of which a part has been taken out. */
export async function resizeInTrash(home: HomePaths, item: TrashItem, bytes: number): Promise<void> {
  await writeFileAtomic(manifestOf(home, item.id), JSON.stringify({ ...item, bytes }));
}

export async function deleteFromTrash(home: HomePaths, item: TrashItem): Promise<void> {
  await rename(manifestOf(home, item.id), deletingOf(home, item.id)).catch(ifMissing);
  await removeTree(item.storedAt);
  await forget(home, item);
}

async function forget(home: HomePaths, { id, storedAt }: TrashItem): Promise<void> {
  for (const manifest of [manifestOf, deletingOf]) await rm(manifest(home, id), { force: true });
  const folder = dirname(storedAt);
  if (folder === home.trash || (await namesIn(folder)).join() !== ".gitignore") return;
  await rm(join(folder, ".gitignore"), { force: true });
  // It fails if another process has just put something in, which then must stay out of git.
  await rmdir(folder).catch(() => writeFile(join(folder, ".gitignore"), "*\n").catch(ifMissing));
}

import { execFile } from "node:child_process";
import type { Stats } from "node:fs";
import { link, lstat, readdir, rename, rm, unlink } from "node:fs/promises";
import { promisify } from "node:util";
import { codeOf } from "@/domain/errors";

/** For `.catch`: what is not there is no error. */
export function ifMissing(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") throw error;
}

/** What is at `path` itself, never what a symlink there leads to. */
export const lstatOf = (path: string) => lstat(path).catch(ifMissing);

export const namesIn = async (folder: string) => (await readdir(folder).catch(ifMissing)) ?? [];

export const isOurs = (stats: Stats) => stats.uid === process.getuid?.();

/** Whether `path` is a real folder of this user. In /tmp anyone could have put something else there. */
export async function isOurFolder(path: string): Promise<boolean> {
  const stats = await lstatOf(path);
  return stats?.isDirectory() === true && isOurs(stats);
}

/** Renames `from`, unless something is at `to`. Returns whether it did. */
export async function moveIfFree(from: string, to: string): Promise<boolean> {
  // Unlike a rename, a new link fails when the name is taken. Folders and some file systems have no links.
  const isFile = (await lstat(from)).isFile();
  if (
    isFile &&
    (await link(from, to).then(
      () => true,
      () => false,
    ))
  ) {
    await unlink(from);
    return true;
  }
  if (await lstatOf(to)) return false;
  await rename(from, to);
  return true;
}

export const isWithin = (folder: string, path: string) => path === folder || path.startsWith(`${folder}/`);

/** Removes a file or a tree, even one with read-only folders such as a Go module cache. It follows no symlink. */
export async function removeTree(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true });
  await remove().catch(async (error: unknown) => {
    if (codeOf(error) !== "EACCES") throw error;
    await promisify(execFile)("find", [path, "-type", "d", "-exec", "chmod", "u+w", "{}", "+"]);
    await remove();
  });
}

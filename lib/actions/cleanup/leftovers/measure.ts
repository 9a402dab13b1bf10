import type { Stats } from "node:fs";
import { join } from "node:path";
import { sum } from "@/domain/collections";
import { messageOf } from "@/domain/errors";
import { isOurs, lstatOf, namesIn } from "@/lib/platform/async-files";

interface LinkedFile {
  bytes: number;
  /** How many names it has in all. */
  links: number;
  /** How many of them were found. */
  found: number;
}

export interface Measure {
  /** What deleting it frees, which is nothing for a file that has another name elsewhere. */
  bytes: number;
  /** The newest change to anything in it. */
  changedAt: Date;
  /** What is in it that must never be reaped. */
  hazard?: string;
  /** The files in it that have another name elsewhere, by device and inode. */
  linked: Map<string, LinkedFile>;
}

/** `stat` counts blocks of this size, whatever the file system's own. */
const BLOCK = 512;

/** Enough to keep the disk busy, and few enough to leave the console its turn. */
const AT_A_TIME = 64;

export const diskUse = (stats: Stats) => stats.blocks * BLOCK;

/** Walks a file or a folder as `du -x` does: no symlink followed, and no mount entered. */
export async function measure(path: string): Promise<Measure | undefined> {
  const top = await lstatOf(path);
  if (!top) return undefined;
  const found: Measure = { bytes: 0, changedAt: top.mtime, linked: new Map() };
  if (top.isSymbolicLink()) found.hazard = "it is a symlink";

  const visit = async (entry: string, stats: Stats | undefined): Promise<void> => {
    if (!stats) return;
    if (stats.isDirectory() && stats.dev !== top.dev) {
      found.hazard ??= `a file system is mounted at ${entry}`;
      return;
    }
    if (!isOurs(stats)) found.hazard ??= `${entry} is another user's`;
    if (stats.mtime > found.changedAt) found.changedAt = stats.mtime;
    const links = stats.isDirectory() ? 1 : stats.nlink;
    const file = { bytes: diskUse(stats), links, found: 1 };
    found.bytes += countNames(found.linked, `${stats.dev}:${stats.ino}`, file);
    if (!stats.isDirectory()) return;

    const names = await namesIn(entry);
    if (names.includes(".git")) found.hazard ??= `${entry} is a git work tree`;
    while (names.length > 0) {
      const paths = names.splice(0, AT_A_TIME).map((name) => join(entry, name));
      const looks = await Promise.all(paths.map(lstatOf));
      for (const [index, child] of paths.entries()) await visit(child, looks[index]);
    }
  };

  await visit(path, top).catch((error: unknown) => {
    found.hazard ??= `it cannot be read in full (${messageOf(error)})`;
  });
  return found;
}

/** Adds to the names that were found of a file. Returns its bytes if those were its last, and else 0. */
function countNames(linked: Measure["linked"], inode: string, file: LinkedFile): number {
  const found = file.found + (linked.get(inode)?.found ?? 0);
  if (found < file.links) {
    linked.set(inode, { ...file, found });
    return 0;
  }
  linked.delete(inode);
  return file.bytes;
}

/** For things that go together. A file that only they share is added to the last of them, so that sizes add up. */
export function sizeTogether(): (size: Measure) => number {
  const linked: Measure["linked"] = new Map();
  return (size) =>
    size.bytes + sum(Array.from(size.linked, ([inode, file]) => countNames(linked, inode, file)));
}

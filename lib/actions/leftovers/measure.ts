import type { Stats } from "node:fs";
import { join } from "node:path";
import { isOurs, lookAt, namesIn } from "@/lib/home/trash-files";
import { messageOf } from "@/lib/text/refusal";

export interface Measure {
  bytes: number;
  /** The newest change to anything in it. */
  changedAt: Date;
  /** What is in it that must never be reaped. */
  hazard?: string;
  /** The disk use of each file in it that has several names, by device and inode. */
  linked: Map<string, number>;
}

/** `stat` counts blocks of this size, whatever the file system's own. */
const BLOCK = 512;

/** Enough to keep the disk busy, and few enough to leave the console its turn. */
const AT_A_TIME = 64;

export const diskUse = (stats: Stats) => stats.blocks * BLOCK;

/** Walks a file or a folder as `du -x` does: no symlink followed, no mount entered, a hard link counted once. */
export async function measure(path: string): Promise<Measure | undefined> {
  const top = await lookAt(path);
  if (!top) return undefined;
  const found: Measure = { bytes: 0, changedAt: top.mtime, linked: new Map() };
  if (top.isSymbolicLink()) found.hazard = "it is a symlink";

  const visit = async (entry: string, stats: Stats | undefined): Promise<void> => {
    if (!stats) return;
    const inode = `${stats.dev}:${stats.ino}`;
    if (found.linked.has(inode)) return;
    if (stats.isDirectory() && stats.dev !== top.dev) {
      found.hazard ??= `a file system is mounted at ${entry}`;
      return;
    }
    if (stats.isFile() && stats.nlink > 1) found.linked.set(inode, diskUse(stats));
    if (!isOurs(stats)) found.hazard ??= `${entry} is another user's`;
    if (stats.mtime > found.changedAt) found.changedAt = stats.mtime;
    found.bytes += diskUse(stats);
    if (!stats.isDirectory()) return;

    const names = await namesIn(entry);
    if (names.includes(".git")) found.hazard ??= `${entry} is a git work tree`;
    while (names.length > 0) {
      const paths = names.splice(0, AT_A_TIME).map((name) => join(entry, name));
      const looks = await Promise.all(paths.map(lookAt));
      for (const [index, child] of paths.entries()) await visit(child, looks[index]);
    }
  };

  await visit(path, top).catch((error: unknown) => {
    found.hazard ??= `it cannot be read in full (${messageOf(error)})`;
  });
  return found;
}

/** Over many measures, leaves a hard-linked file's bytes to the first that has it, so that sizes add up. */
export function linksOnce(): (size: Measure) => Measure {
  const counted = new Set<string>();
  return (size) => {
    let { bytes } = size;
    for (const [inode, share] of size.linked) {
      if (counted.has(inode)) bytes -= share;
      counted.add(inode);
    }
    return { ...size, bytes };
  };
}

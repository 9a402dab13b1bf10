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
}

/** `stat` counts blocks of this size, whatever the file system's own. */
const BLOCK = 512;

export const diskUse = (stats: Stats) => stats.blocks * BLOCK;

/** Walks a file or a folder as `du -x` does: no symlink followed, no mount entered, a hard link counted once. */
export async function measure(path: string): Promise<Measure | undefined> {
  const top = await lookAt(path);
  if (!top) return undefined;
  const found: Measure = { bytes: 0, changedAt: top.mtime };
  const counted = new Set<number>();

  const visit = async (entry: string, stats: Stats | undefined): Promise<void> => {
    if (!stats || counted.has(stats.ino)) return;
    if (stats.isDirectory() && stats.dev !== top.dev) {
      found.hazard ??= `a file system is mounted at ${entry}`;
      return;
    }
    if (stats.isFile() && stats.nlink > 1) counted.add(stats.ino);
    if (!isOurs(stats)) found.hazard ??= `${entry} is another user's`;
    if (stats.mtime > found.changedAt) found.changedAt = stats.mtime;
    found.bytes += diskUse(stats);
    if (!stats.isDirectory()) return;

    const names = await namesIn(entry);
    if (names.includes(".git")) found.hazard ??= `${entry} is a git work tree`;
    for (const name of names) await visit(join(entry, name), await lookAt(join(entry, name)));
  };

  await visit(path, top).catch((error: unknown) => {
    found.hazard ??= `it cannot be read in full (${messageOf(error)})`;
  });
  return found;
}

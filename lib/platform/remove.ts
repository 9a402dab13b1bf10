import { readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";

/* By name, never as a tree: a folder that the user chose for us may hold other things. */

export function namesMatching(folder: string, pattern: RegExp): string[] {
  try {
    return readdirSync(folder).filter((name) => pattern.test(name));
  } catch {
    return []; // There is no such folder, or none that we could have written to.
  }
}

/** The folder goes too, if that was all that it held. */
export function removeFrom(folder: string, names: readonly string[]): void {
  for (const name of names) rmSync(join(folder, name), { recursive: true, force: true });
  removeIfEmpty(folder);
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something that is not ours, or is gone already.
  }
}

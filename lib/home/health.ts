import { statfsSync, statSync } from "node:fs";
import type { HomePaths } from "./paths";

/** Less than this does not hold a large payload. */
const LEAST_FREE_BYTES = 1_000_000;

/** When the spool reached its limit, if the recorder has been dropping payloads since (hooks/record.sh). */
export const spoolFullSince = ({ spoolFull }: HomePaths): Date | undefined =>
  statSync(spoolFull, { throwIfNoEntry: false })?.mtime;

/** Why payloads are being lost just now, if they are. The recorder itself never says a word. */
export function whyLosing(home: HomePaths): string | undefined {
  if (isDiskFull(home.root)) {
    return `The disk that holds ${home.root} is full, so new payloads are lost. Free some space, and recording resumes by itself.`;
  }
  const since = spoolFullSince(home);
  return (
    since &&
    `Nothing has drained ${home.spool}, which reached its limit at ${since.toISOString()}. Later payloads are dropped until it is drained.`
  );
}

function isDiskFull(folder: string): boolean {
  try {
    const { blocks, bavail, bsize, files, ffree } = statfsSync(folder);
    // Some file systems count neither blocks nor files.
    return (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}

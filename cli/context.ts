import type { ImportProgress } from "@/domain/events/progress";
import { formatBytes } from "@/domain/text/format";
import { openAndUpgrade } from "./open";
import { progressLine } from "./progress";
import { readOnThread } from "./reader";

/** A context whose database has caught up on every source, as each list and action begins. */
export async function caughtUp({ project }: { project?: string } = {}) {
  const context = openAndUpgrade(process.env, readOnThread);
  await context.update("everything", { folders: [project ?? process.cwd()], onProgress: showProgress() });
  return context;
}

function showProgress(): (progress: ImportProgress) => void {
  const show = progressLine();
  return ({ files, filesDone, bytes, bytesDone }) =>
    show(
      `Importing transcripts: ${filesDone} of ${files}, ${formatBytes(bytesDone)} of ${formatBytes(bytes)}`,
      filesDone >= files,
    );
}

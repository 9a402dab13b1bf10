import { openContext } from "@/lib/actions/open";
import type { ImportProgress } from "@/lib/events/progress";
import { formatBytes } from "@/lib/text/format";

const CLEAR_LINE = "\r\u001b[K";

/** A context whose database has caught up on every source, as each list and action begins. */
export async function caughtUp({ project }: { project?: string } = {}) {
  const context = openContext(process.env);
  await context.ingest.catchUp({ folders: [project ?? process.cwd()], onProgress: showProgress() });
  return context;
}

/** On standard error, and only for an import that takes more than one batch. A log gets a line now and then. */
function showProgress(): (progress: ImportProgress) => void {
  const { stderr } = process;
  let shownAt = performance.now();
  return ({ files, filesDone, bytes, bytesDone }) => {
    const line = `Importing transcripts: ${filesDone} of ${files}, ${formatBytes(bytesDone)} of ${formatBytes(bytes)}`;
    if (stderr.isTTY) stderr.write(filesDone < files ? CLEAR_LINE + line : CLEAR_LINE);
    else if (performance.now() - shownAt > 3000) {
      shownAt = performance.now();
      stderr.write(`${line}\n`);
    }
  };
}

import type { CursorStore } from "@/db/writes/cursors";
import { sum } from "@/domain/collections";
import type { ImportProgress } from "@/domain/events/progress";
import type { Transcript } from "@/lib/claude/transcript/files";
import type { HomePaths } from "@/lib/home/paths";
import type { Batch, Log } from "@/lib/ingest/log";
import { type Reader, readHere } from "@/lib/ingest/reading/readers";
import { type Piece, stampOf } from "@/lib/ingest/reading/transcripts";
import { statOf } from "@/lib/platform/files";
import { logFeed } from "./feed";

/** Fewer bytes than this are read before a thread would have started. */
const BACKLOG_BYTES = 10_000_000;

/** Returns a function that logs what is new in some transcripts, the most recent of them first. */
export function transcriptSource(log: Log, cursors: CursorStore, home: HomePaths, readBacklog: Reader) {
  /** The rest of these is on its way, and a poll between two batches would read it a second time. */
  const begun = new Set<string>();

  function unreadOf(transcripts: readonly Transcript[]) {
    return transcripts
      .filter(({ path }) => !begun.has(path))
      .flatMap((transcript) => {
        const stat = statOf(transcript.path);
        if (!stat?.isFile() || stampOf(stat) === cursors.peek(transcript.path)?.stamp) return [];
        const cursor = cursors.load(transcript.path);
        const bytes = Math.max(0, stat.size - (cursor?.offset ?? 0));
        return { ...transcript, cursor, bytes, modifiedMs: stat.mtimeMs };
      })
      .sort((a, b) => b.modifiedMs - a.modifiedMs);
  }

  return async function readTranscripts(
    transcripts: readonly Transcript[],
    afterBatch?: (progress: ImportProgress) => Promise<void> | void,
  ): Promise<void> {
    const unread = unreadOf(transcripts);
    if (unread.length === 0) return;
    const [files, bytes] = [unread.length, sum(unread.map(({ bytes }) => bytes))];
    const progress = { files, filesDone: 0, bytes, bytesDone: 0 };

    function take({ sessionId, observations, cursor, bytes: read }: Piece, batch: Batch): void {
      // Another process may have logged them since they were read, but at the same positions.
      for (const observation of observations) batch.enter(observation);
      cursors.save(batch.isForgotten(sessionId) ? { ...cursor, memory: {} } : cursor);
      progress.bytesDone = Math.min(bytes, progress.bytesDone + read);
      if (cursor.stamp) {
        begun.delete(cursor.path);
        progress.filesDone += 1;
      } else begun.add(cursor.path);
    }

    const feed = (bytes < BACKLOG_BYTES ? readHere : readBacklog)("transcripts", { home, unread });
    try {
      await logFeed(log, feed, take, () => afterBatch?.({ ...progress }));
    } finally {
      for (const { path } of unread) begun.delete(path);
    }
    // Some may have gone before they were read.
    if (progress.filesDone < files) await afterBatch?.({ files, filesDone: files, bytes, bytesDone: bytes });
  };
}

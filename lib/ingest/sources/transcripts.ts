import { setTimeout as sleep } from "node:timers/promises";
import { LOCK_POLL_MS } from "@/db/lock";
import type { CursorStore } from "@/db/writes/cursors";
import { statOf } from "@/lib/claude/files";
import type { Transcript } from "@/lib/claude/transcript/files";
import type { ImportProgress } from "@/lib/events/progress";
import type { HomePaths } from "@/lib/home/paths";
import type { Batch, Journal } from "@/lib/ingest/journal";
import { type Reader, readHere } from "@/lib/ingest/reading/readers";
import { type Piece, stampOf } from "@/lib/ingest/reading/transcripts";
import { sum } from "@/lib/text/group";

/** Fewer bytes than this are read before a thread would have started. */
const BACKLOG_BYTES = 10_000_000;

/** Returns a function that logs what is new in some transcripts, the most recent of them first. */
export function transcriptSource(
  journal: Journal,
  cursors: CursorStore,
  home: HomePaths,
  readBacklog: Reader,
) {
  function unreadOf(transcripts: readonly Transcript[]) {
    return transcripts
      .flatMap((transcript) => {
        const stat = statOf(transcript.path);
        if (!stat?.isFile() || stampOf(stat) === cursors.peek(transcript.path)?.stamp) return [];
        const cursor = cursors.load(transcript.path);
        const bytes = Math.max(0, stat.size - (cursor?.offset ?? 0));
        return { ...transcript, cursor, bytes, modifiedMs: stat.mtimeMs };
      })
      .sort((a, b) => b.modifiedMs - a.modifiedMs);
  }

  /** Another process may have logged it since it was read. Its positions are the same, so nothing is doubled. */
  function take({ sessionId, entries, cursor }: Piece, batch: Batch): void {
    for (const entry of entries) batch.enter(entry);
    cursors.save(batch.isForgotten(sessionId) ? { ...cursor, memory: {} } : cursor);
  }

  return async function readTranscripts(
    transcripts: readonly Transcript[],
    afterBatch?: (progress: ImportProgress) => Promise<void> | void,
  ): Promise<void> {
    const unread = unreadOf(transcripts);
    if (unread.length === 0) return;
    const [files, bytes] = [unread.length, sum(unread.map(({ bytes }) => bytes))];
    const progress = { files, filesDone: 0, bytes, bytesDone: 0 };

    for await (const load of (bytes < BACKLOG_BYTES ? readHere : readBacklog)("transcripts", {
      home,
      unread,
    })) {
      await journal.write((batch) => {
        for (const piece of load) take(piece, batch);
      });
      progress.filesDone += load.filter(({ cursor }) => cursor.stamp).length;
      progress.bytesDone = Math.min(bytes, progress.bytesDone + sum(load.map(({ bytes }) => bytes)));
      if (progress.filesDone === files) break;
      await afterBatch?.({ ...progress });
      // Long enough for a process that is waiting for the lock to get it.
      await sleep(2 * LOCK_POLL_MS);
    }
    await afterBatch?.({ files, filesDone: files, bytes, bytesDone: bytes });
  };
}

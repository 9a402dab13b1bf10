import type { CursorStore } from "@/db/writes/cursors";
import { statOf } from "@/lib/claude/files";
import type { Transcript } from "@/lib/claude/transcript/files";
import { memorySchema } from "@/lib/claude/transcript/memory";
import { readLines } from "@/lib/claude/transcript/read";
import type { Batch } from "@/lib/ingest/journal";
import { metadataOfMemory } from "@/lib/ingest/metadata";
import { redact } from "@/lib/ingest/redact";
import { isDeeperThan, MAX_DEPTH } from "@/lib/text/json";
import { codeOf } from "@/lib/text/refusal";
import { readNextLines } from "./lines";

export interface Unread extends Transcript {
  /** How many are left to read. */
  bytes: number;
  modifiedMs: number;
}

const stampOf = ({ size, mtimeMs }: { size: number; mtimeMs: number }) => `${size}:${mtimeMs}`;

/** Those that have changed since they were last read, the most recent first. */
export function unreadOf(transcripts: readonly Transcript[], cursors: CursorStore): Unread[] {
  return transcripts
    .flatMap((transcript) => {
      const stat = statOf(transcript.path);
      const cursor = cursors.peek(transcript.path);
      if (!stat?.isFile() || stampOf(stat) === cursor?.stamp) return [];
      return {
        ...transcript,
        bytes: Math.max(0, stat.size - (cursor?.offset ?? 0)),
        modifiedMs: stat.mtimeMs,
      };
    })
    .sort((a, b) => b.modifiedMs - a.modifiedMs);
}

/** Logs the next piece of a transcript, and moves its cursor in the same transaction. */
export function readOn(
  transcript: Transcript,
  cursors: CursorStore,
  batch: Batch,
): { bytes: number; atEnd: boolean } {
  const { path } = transcript;
  const cursor = cursors.load(path);
  // Taken before reading: a row that is added meanwhile must leave the file looking changed.
  const stat = statOf(path);
  const next = stat && unlessUnreadable(() => readNextLines(path, cursor));
  if (!next) return { bytes: 0, atEnd: true };

  const memory = memorySchema.parse(cursor && !next.restarted ? cursor.memory : {});
  for (const observation of readLines(next.lines, transcript, memory)) {
    if (!isDeeperThan(MAX_DEPTH, observation.data)) batch.record(observation);
  }
  if (isDeeperThan(MAX_DEPTH, memory)) memory.calls = {};

  const { offset, tail, atEnd, restarted } = next;
  const kept = batch.isMetadataOnly() ? metadataOfMemory(memory) : memory;
  const remembered = batch.isForgotten(transcript.sessionId) ? {} : redact(kept);
  cursors.save({ path, offset, tail, stamp: atEnd ? stampOf(stat) : "", memory: remembered });
  return { bytes: offset - (restarted ? 0 : (cursor?.offset ?? 0)), atEnd };
}

function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

import type { Cursor } from "@/db/writes/cursors";
import { codeOf } from "@/domain/errors";
import { isDeeperThan, MAX_DEPTH } from "@/domain/text/json";
import type { Transcript } from "@/lib/claude/transcript/files";
import { memorySchema } from "@/lib/claude/transcript/memory";
import { readLines } from "@/lib/claude/transcript/read";
import type { HomePaths } from "@/lib/home/paths";
import { redact } from "@/lib/ingest/redact";
import { statOf } from "@/lib/platform/files";
import { readNextLines } from "./lines";
import { loadsOf } from "./loads";
import { type PreparedObservation, prepareObservation } from "./prepare";
import { metadataOfMemory } from "./transcript-memory";

export interface Unread extends Transcript {
  cursor: Cursor | undefined;
}

/** The next megabyte or so of a transcript. */
export interface Piece {
  sessionId: string;
  observations: PreparedObservation[];
  /** Where reading goes on once these are logged. It has a stamp if that is the end. */
  cursor: Cursor;
  bytes: number;
}

/** Changes whenever a file does. */
export const stampOf = ({ size, mtimeMs }: { size: number; mtimeMs: number }) => `${size}:${mtimeMs}`;

/** Reads each from its cursor to its end. */
export const readTranscripts = ({ home, unread }: { home: HomePaths; unread: readonly Unread[] }) =>
  loadsOf(home, function* (isMetadataOnly) {
    for (const transcript of unread) {
      let piece = readOn(transcript, transcript.cursor, isMetadataOnly());
      for (
        ;
        piece;
        piece = piece.cursor.stamp ? undefined : readOn(transcript, piece.cursor, isMetadataOnly())
      )
        yield piece;
    }
  });

function readOn(
  transcript: Transcript,
  cursor: Cursor | undefined,
  metadataOnly: boolean,
): Piece | undefined {
  const { path, sessionId } = transcript;
  // Taken before reading: a row that is added meanwhile must leave the file looking changed.
  const stat = statOf(path);
  const next = stat && unlessUnreadable(() => readNextLines(path, cursor));
  if (!next) return undefined;

  const { lines, offset, tail, atEnd, restarted } = next;
  const from = restarted ? undefined : cursor;
  const memory = memorySchema.parse(from?.memory ?? {});
  const observations = readLines(lines, transcript, memory)
    .filter(({ data }) => !isDeeperThan(MAX_DEPTH, data))
    .map((observation) => prepareObservation(observation, metadataOnly));
  if (isDeeperThan(MAX_DEPTH, memory)) memory.calls = {};

  const kept = redact(metadataOnly ? metadataOfMemory(memory) : memory);
  return {
    sessionId,
    observations,
    cursor: { path, offset, tail, stamp: atEnd ? stampOf(stat) : "", memory: kept },
    bytes: offset - (from?.offset ?? 0),
  };
}

function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "EACCES", "EPERM"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

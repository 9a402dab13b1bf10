import { closeSync, openSync, readSync } from "node:fs";
import { hashId } from "@/lib/text/hash";

const CHUNK_BYTES = 1 << 20;
/** A longer line is passed over, so that one runaway row cannot take all the memory there is. */
export const MAX_LINE_BYTES = 64 << 20;
const TAIL_BYTES = 128;
const NEWLINE = 10;

export interface Place {
  offset: number;
  /** A hash of the bytes just before `offset`. */
  tail: string;
}

export interface Lines extends Place {
  lines: string[];
  /** The file no longer had what was read before, so these lines are from its start. */
  restarted: boolean;
  atEnd: boolean;
}

/** The next megabyte or so of whole lines in a file that grows. */
export function readNextLines(path: string, from: Place | undefined): Lines {
  const file = openSync(path, "r");
  const read = (position: number, length: number) => {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(file, buffer, 0, length, position));
  };
  const tailAt = (offset: number) =>
    hashId(read(Math.max(0, offset - TAIL_BYTES), Math.min(offset, TAIL_BYTES)).toString("latin1"));

  try {
    const restarted = from !== undefined && tailAt(from.offset) !== from.tail;
    const start = from && !restarted ? from.offset : 0;

    let length = CHUNK_BYTES;
    let chunk = read(start, length);
    while (chunk.length === length && length < MAX_LINE_BYTES && !chunk.includes(NEWLINE)) {
      length *= 4;
      chunk = read(start, length);
    }

    const atEnd = chunk.length < length;
    const whole = chunk.lastIndexOf(NEWLINE) + 1;
    const end = atEnd && isWholeRow(chunk.subarray(whole)) ? chunk.length : whole;
    const offset = start + (end === 0 && !atEnd ? chunk.length : end);
    return {
      lines: chunk.toString("utf8", 0, end).split("\n"),
      offset,
      tail: tailAt(offset),
      restarted,
      atEnd,
    };
  } finally {
    closeSync(file);
  }
}

/** A last line with no newline is either still being written, or was saved that way. */
function isWholeRow(line: Buffer): boolean {
  try {
    return line.length > 0 && typeof JSON.parse(line.toString()) === "object";
  } catch {
    return false;
  }
}

import { closeSync, openSync, readSync } from "node:fs";
import { hashId } from "@/domain/text/hash";

const CHUNK_BYTES = 1 << 20;
/** A longer line is passed over, so that one runaway row cannot take all the memory there is. */
export const MAX_LINE_BYTES = 64 << 20;
const TAIL_BYTES = 128;
const NEWLINE = 10;

/** Used again and again: fresh memory takes the system longer to hand over than the read takes. */
const chunkBuffer = Buffer.allocUnsafe(CHUNK_BYTES);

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
    const buffer = length === CHUNK_BYTES ? chunkBuffer : Buffer.allocUnsafe(length);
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
      lines: linesOf(chunk.subarray(0, end)),
      offset,
      tail: tailAt(offset),
      restarted,
      atEnd,
    };
  } finally {
    closeSync(file);
  }
}

/** Each is decoded by itself, since all that follows one character beyond ASCII is decoded ten times slower. */
function linesOf(bytes: Buffer): string[] {
  const lines = [];
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    lines.push(bytes.toString("utf8", start, end));
    start = end + 1;
  }
  return [...lines, bytes.toString("utf8", start)];
}

/** A last line with no newline is either still being written, or was saved that way. */
function isWholeRow(line: Buffer): boolean {
  try {
    return line.length > 0 && typeof JSON.parse(line.toString()) === "object";
  } catch {
    return false;
  }
}

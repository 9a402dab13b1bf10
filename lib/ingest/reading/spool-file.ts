import { closeSync, openSync, readSync, statSync } from "node:fs";
import { codeOf } from "@/domain/errors";
import { formatBytes } from "@/domain/text/format";
import { type SpoolRecord, splitSpoolFile, type Trailer } from "@/lib/home/spool";

export const MAX_PAYLOAD_BYTES = 64_000_000;
/** Of a larger file, this much is read at each end: the session and the trailer are there. */
const END_BYTES = 500_000;

export interface SpoolFile {
  path: string;
  pid: number;
  nth: number;
  size: number;
  writtenNs: bigint;
}

export interface SpoolContent {
  records: SpoolRecord[];
  /** What has no trailer: its writer is still at work, or never finished. */
  unfinished?: SpoolRecord;
  unreadable?: boolean;
}

/** The file system's clock moves only every few milliseconds. Within a tick, pids give the order. */
export function oldestFirst(folder: string, names: readonly string[]): SpoolFile[] {
  return names
    .flatMap((name) => {
      const path = `${folder}/${name}`;
      const [pid = 0, nth = 0] = name.split(".").map(Number);
      const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
      return stat ? { path, pid, nth, size: Number(stat.size), writtenNs: stat.mtimeNs } : [];
    })
    .sort((a, b) => Number(a.writtenNs - b.writtenNs) || a.pid - b.pid || a.nth - b.nth);
}

/**
 * What a spool file holds, in bounded memory. Undefined if it has gone. If its writer has gone on since it was
 * listed, `file` is brought up to date.
 */
export function readSpoolFile(file: SpoolFile): SpoolContent | undefined {
  const { path, size } = file;
  try {
    if (size > MAX_PAYLOAD_BYTES) return tooLarge(restat(file));
    const bytes = readPart(path, 0, size + 1);
    if (bytes.length === size) return contentOf(bytes);
    return restat(file).size === size ? undefined : readSpoolFile(file);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    const fault = `${path} cannot be read (${codeOf(error)})`;
    return { records: [{ body: Buffer.alloc(0), trailer: {}, fault }], unreadable: true };
  }
}

function restat(file: SpoolFile): SpoolFile {
  const { size, mtimeNs } = statSync(file.path, { bigint: true });
  return Object.assign(file, { size: Number(size), writtenNs: mtimeNs });
}

function readPart(path: string, position: number, length: number): Buffer {
  const [file, bytes] = [openSync(path, "r"), Buffer.allocUnsafe(length)];
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, length, position));
  } finally {
    closeSync(file);
  }
}

function contentOf(bytes: Buffer): SpoolContent {
  const { records, rest } = splitSpoolFile(bytes);
  if (records.length > 0 && rest.length === 0) return { records };
  const trailerStart = rest.indexOf(0);
  const body = trailerStart < 0 ? rest : rest.subarray(0, trailerStart);
  return { records, unfinished: { body, trailer: {}, cut: true } };
}

function tooLarge({ path, size }: SpoolFile): SpoolContent {
  const [start, end] = [readPart(path, 0, END_BYTES), readPart(path, size - END_BYTES, END_BYTES)];
  const fault = `${formatBytes(size)}, which is past the limit of ${formatBytes(MAX_PAYLOAD_BYTES)}`;
  const trailer: Trailer | undefined = splitSpoolFile(end).records.at(-1)?.trailer;
  const record = { body: start, trailer: trailer ?? {}, fault };
  return trailer ? { records: [record] } : { records: [], unfinished: record };
}

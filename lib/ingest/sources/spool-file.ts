import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { type SpoolRecord, splitSpoolFile, type Trailer } from "@/lib/home/spool";
import { formatBytes } from "@/lib/text/format";
import { codeOf } from "@/lib/text/refusal";

export const MAX_PAYLOAD_BYTES = 64_000_000;
/** Of a larger file, this much is read at each end: the session and the trailer are there. */
const END_BYTES = 500_000;

export interface SpoolContent {
  records: SpoolRecord[];
  /** What has no trailer: its writer is still at work, or never finished. */
  unfinished?: SpoolRecord;
  unreadable?: boolean;
}

/** What a spool file of this size holds, in bounded memory. Undefined if it has gone. */
export function readSpoolFile(path: string, size: number): SpoolContent | undefined {
  try {
    return size > MAX_PAYLOAD_BYTES ? tooLarge(path, size) : contentOf(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    const fault = `${path} cannot be read (${codeOf(error)})`;
    return { records: [{ body: Buffer.alloc(0), trailer: {}, fault }], unreadable: true };
  }
}

function contentOf(bytes: Buffer): SpoolContent {
  const { records, rest } = splitSpoolFile(bytes);
  if (records.length > 0 && rest.length === 0) return { records };
  const trailerStart = rest.indexOf(0);
  const body = trailerStart < 0 ? rest : rest.subarray(0, trailerStart);
  return { records, unfinished: { body, trailer: {}, cut: true } };
}

function tooLarge(path: string, size: number): SpoolContent {
  const [start, end] = [Buffer.alloc(END_BYTES), Buffer.alloc(END_BYTES)];
  const file = openSync(path, "r");
  try {
    readSync(file, start, { position: 0 });
    readSync(file, end, { position: size - END_BYTES });
  } finally {
    closeSync(file);
  }
  const fault = `${formatBytes(size)}, which is past the limit of ${formatBytes(MAX_PAYLOAD_BYTES)}`;
  const trailer: Trailer | undefined = splitSpoolFile(end).records.at(-1)?.trailer;
  const record = { body: start, trailer: trailer ?? {}, fault };
  return trailer ? { records: [record] } : { records: [], unfinished: record };
}

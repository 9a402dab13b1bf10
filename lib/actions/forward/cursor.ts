import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import type { ForwardReader } from "@/db/queries/forward";
import { hashId } from "@/domain/text/hash";
import { parseJson } from "@/domain/text/json";
import { textOf } from "@/lib/platform/files";

const cursorSchema = z.object({
  /** The log has been forwarded up to here. */
  seq: z.number(),
  /** A hash of the observation at `seq`. Another database has another there. */
  mark: z.string().optional(),
  /** The events up to `seq` whose turn or call may still go on, each with the hash of its span if that has gone. */
  open: z.array(z.tuple([z.number(), z.string().nullable()])),
  /** Hashes of the last spans that were accepted. Most of what a transcript adds to an event changes no span. */
  recent: z.array(z.string()),
  /** The span of each finding's present state, if it has been accepted. */
  findings: z.array(z.string()),
});

export type Cursor = z.infer<typeof cursorSchema>;

export const markAt = (reader: ForwardReader, seq: number) => {
  const origin = reader.originAt(seq);
  return origin && hashId(origin);
};

/** One that is damaged or of another database starts again, which costs only a resend. */
export function readCursor(path: string, reader: ForwardReader): Cursor {
  const { data: saved } = cursorSchema.safeParse(parseJson(textOf(path) ?? "").value);
  // Retention may have removed the observation.
  const fits =
    saved && saved.seq <= reader.head() && (markAt(reader, saved.seq) ?? saved.mark) === saved.mark;
  return fits ? saved : { seq: 0, open: [], recent: [], findings: [] };
}

export const saveCursor = (path: string, cursor: Cursor) =>
  writeFileAtomic.sync(path, JSON.stringify(cursor), { mode: 0o600 });

import type { Db } from "@/db/open";
import { getSessionPlace } from "@/db/queries/watch";
import { isTaskTool } from "@/domain/events/payload";
import type { TaskVersion } from "@/domain/sessions/task";
import { BODY_DESCRIPTION } from "@/domain/text/body";
import { isObject, parseJson } from "@/domain/text/json";
import { isMadeOf } from "@/domain/text/pieces";
import { transcriptsOf } from "@/lib/claude/transcript/files";
import { blocksOf, parseRow } from "@/lib/claude/transcript/row";
import { type Lines, readNextLines } from "@/lib/ingest/reading/lines";
import { REDACTED } from "@/lib/ingest/redact";
import { statOf, textOf } from "@/lib/platform/files";

/*
 * Redaction errs on the safe side, and earlier rules erred more. So where the log's copy of a task has a gap,
 * the words are taken from where they were written: the file if it is still there, or the call in a transcript.
 */

const piecesOf = (text: string) => text.split(REDACTED).flatMap((piece) => piece.split(BODY_DESCRIPTION));

const hasGap = (text: string) => piecesOf(text).length > 1;

/** Whether redaction could have made `logged` of `written`. */
function isOriginalOf(logged: string, written: string): boolean {
  return isMadeOf(written, piecesOf(logged));
}

/** `logged`, with each text that has a gap replaced by its original at the same place in `written`. */
function filled(logged: unknown, written: unknown): unknown {
  if (typeof logged === "string")
    return typeof written === "string" && isOriginalOf(logged, written) ? written : logged;
  if (Array.isArray(logged) && Array.isArray(written))
    return logged.map((item, n) => filled(item, written[n]));
  if (!isObject(logged) || !isObject(written)) return logged;
  return Object.fromEntries(
    Object.entries(logged).map(([field, value]) => [field, filled(value, written[field])]),
  );
}

/** A row can be stamped a little after the file that its call wrote. */
const LATE_MS = 2000;

/** The inputs of the calls of the task tools in a transcript, up to a time. */
function* taskInputs(path: string, until: Date): Generator<Record<string, unknown>> {
  for (let next: Lines | undefined; !next?.atEnd; ) {
    next = readNextLines(path, next);
    for (const line of next.lines) {
      const row = line.includes('"Task') ? parseRow(line) : undefined;
      if (!row || Date.parse(row.timestamp ?? "") > until.getTime() + LATE_MS) continue;
      for (const { name, input } of blocksOf(row)) if (isTaskTool(name) && isObject(input)) yield input;
    }
  }
}

/** The text of a version's file, with as few gaps as can be had. */
export function taskAsWritten(db: Db, version: TaskVersion): string {
  const { task, taskId, state, path, writerSessionId, writtenAt } = version;
  const logged = version.text ?? JSON.stringify(task);
  if (!hasGap(logged)) return logged;

  const inFile = state === "invisible" ? textOf(path) : undefined;
  if (inFile !== undefined && !parseJson(inFile.replace(/^\uFEFF/, "")).fault) return inFile;

  const transcript = writerSessionId && getSessionPlace(db, writerSessionId)?.transcript;
  if (!task || !transcript) return logged;
  const calls = transcriptsOf(transcript)
    .flatMap(({ path }) => (statOf(path) ? [...taskInputs(path, writtenAt)] : []))
    .filter((input) =>
      input.taskId ? input.taskId === taskId : isOriginalOf(task.subject, String(input.subject)),
    );
  return JSON.stringify(calls.reduceRight<unknown>(filled, task));
}

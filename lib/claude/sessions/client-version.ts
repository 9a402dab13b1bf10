import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { isObject, parseJson } from "@/domain/text/json";
import { type ClaudePaths, isSafeId } from "@/lib/claude/paths";
import { entriesOf, statOf, textOf } from "@/lib/platform/files";

const TAIL_BYTES = 256_000;

/** The version of the client that runs a session, or ran it last. The one on PATH may be another. */
export const versionOfSession = (claude: ClaudePaths, sessionId: string): string | undefined =>
  isSafeId(sessionId) ? (registered(claude, sessionId) ?? transcribed(claude, sessionId)) : undefined;

function registered({ registry }: ClaudePaths, sessionId: string): string | undefined {
  const paths = entriesOf(registry).flatMap(({ name }) =>
    /^\d+\.json$/.test(name) ? join(registry, name) : [],
  );
  // A registration outlives SIGKILL, so a resumed session can have two.
  paths.sort((a, b) => (statOf(a)?.mtimeMs ?? 0) - (statOf(b)?.mtimeMs ?? 0));
  return lastVersionIn(
    paths.map((path) => textOf(path) ?? ""),
    sessionId,
  );
}

function transcribed({ transcripts }: ClaudePaths, sessionId: string): string | undefined {
  for (const { name } of entriesOf(transcripts)) {
    const path = join(transcripts, name, `${sessionId}.jsonl`);
    const stats = statOf(path);
    if (stats?.isFile()) return lastVersionIn(tailOf(path, stats.size).split("\n"), sessionId);
  }
}

function lastVersionIn(records: readonly string[], sessionId: string): string | undefined {
  for (const record of records.toReversed()) {
    const { value } = parseJson(record);
    if (isObject(value) && value.sessionId === sessionId && typeof value.version === "string") {
      return value.version;
    }
  }
}

function tailOf(path: string, size: number): string {
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  const file = openSync(path, "r");
  try {
    return tail.toString("utf8", 0, readSync(file, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(file);
  }
}

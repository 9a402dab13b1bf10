import type { Observation } from "@/domain/events/observation";
import type { DataOf } from "@/domain/kinds";
import { hashId } from "@/domain/text/hash";
import { promptOf, readConversation } from "./conversation";
import type { Transcript } from "./files";
import type { Memory, RowObservation } from "./memory";
import { parseRow, type Row } from "./row";

/** The observations in the next lines of a transcript. `memory` is updated for the lines after them. */
export function readLines(lines: readonly string[], transcript: Transcript, memory: Memory): Observation[] {
  const { sessionId, agentId } = transcript;
  const rows = lines.flatMap((line) => parseRow(line) ?? []);
  const lastCopied = agentId ? -1 : rows.findLastIndex((row) => parentOf(row, sessionId));

  return rows.flatMap((row, index) => {
    const stamp = Date.parse(row.timestamp ?? "");
    const at = Number.isNaN(stamp) ? memory.lastAt : stamp;
    if (at === undefined) return [];

    const inherited = isInherited(row, at, index <= lastCopied, memory);
    const observations = inherited ? [] : readConversation({ row, at, transcript, memory });
    if (!inherited && row.message) memory.lastAt = at;
    if (!agentId) observations.unshift(...noteChanges(row, transcript, memory));

    // A row's own id outlives a rewrite of the file, which its offset would not.
    const rowId = observations.length > 0 && (row.uuid ?? hashId(JSON.stringify(row)));
    return observations.map(({ kind, data, key, since }, nth): Observation => {
      const isNote = kind === "note.session";
      return {
        kind,
        data,
        key,
        source: "transcript",
        position: `${rowId}:${isNote ? "note" : observations.length - nth}`,
        sessionId,
        agentId,
        at: new Date(inherited ? (memory.beganAt ?? at) : at),
        since: since === undefined ? null : new Date(since),
      };
    });
  });
}

function parentOf(row: Row, sessionId: string): string | undefined {
  const named = [row.forkedFrom?.sessionId, row.requestSessionId];
  return named.find((id) => id !== undefined && id !== sessionId);
}

/**
 * A fork's transcript opens with a copy of its parent's rows, which would count every block twice. They
 * are known by a mark that names the parent, or by being older than the fork, and end at its first prompt.
 */
function isInherited(row: Row, at: number, beforeMark: boolean, memory: Memory): boolean {
  if (row.operation === "dequeue" && memory.lastAt === undefined) memory.beganAt ??= at;
  const predates = row.type === "user" && memory.lastAt === undefined && at < (memory.beganAt ?? 0);
  if (beforeMark || predates) memory.inheriting = true;
  else if (memory.inheriting && promptOf(row) !== undefined) memory.inheriting = false;
  return memory.inheriting ?? false;
}

function noteChanges(
  row: Row,
  { path, sessionId }: Transcript,
  { noted, inheriting }: Memory,
): RowObservation[] {
  if (row.customTitle) noted.customTitle = row.customTitle;
  const current: DataOf<"note.session"> = {
    transcript: row.message && path,
    project: noted.project === undefined && row.message ? row.cwd : undefined,
    branch: row.message && row.gitBranch !== "HEAD" ? row.gitBranch : undefined,
    clientVersion: row.message && row.version,
    title: noted.customTitle === undefined ? row.aiTitle : String(noted.customTitle),
    costUsd: row.totalCostUSD,
    parentId:
      parentOf(row, sessionId) ?? (inheriting && row.sessionId !== sessionId ? row.sessionId : undefined),
  };
  const changes = Object.entries(current).filter(([name, value]) => value && value !== noted[name]);
  if (changes.length === 0) return [];
  const data = Object.fromEntries(changes);
  Object.assign(noted, data);
  return [{ kind: "note.session", data }];
}

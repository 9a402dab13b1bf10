import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "@/lib/claude/files";
import { readProcess, vantage } from "@/lib/claude/processes";
import { fileNameOf } from "@/lib/claude/tasks/lists";
import type { OwnFact } from "@/lib/events/kinds";
import { type SpoolRecord, splitSpoolFile } from "@/lib/home/spool";
import type { Batch, Journal } from "@/lib/ingest/journal";
import { readRecord, type Sighting } from "./payload";

interface SpoolFile {
  path: string;
  pid: number;
  nth: number;
  writtenNs: bigint;
}

/** A file with no trailer is given up on once its writer has gone, or after a hook's longest timeout. */
const GRACE_MS = { writerGone: 2000, anyway: 600_000 };

/** By the trailer's type, who takes the records that are no observation in themselves. */
type Takers = Record<string, (batch: Batch, body: Buffer) => void>;

/** Moves every complete spool file into the log, oldest first. */
export async function drainSpool(journal: Journal, folder: string, takers: Takers = {}): Promise<void> {
  const queue = listSpool(folder).reverse();
  while (queue.length > 0) {
    await journal.write((batch) => {
      const introduced = new Set<string>();
      do {
        const file = queue.pop();
        if (file) take(file, batch, introduced, takers);
      } while (queue.length > 0 && !batch.isFull());
    });
  }
}

const writtenNs = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false })?.mtimeNs;

/** The file system's clock moves only every few milliseconds. Within a tick, pids give the order. */
function listSpool(folder: string): SpoolFile[] {
  return entriesOf(folder)
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      const [pid = 0, nth = 0] = entry.name.split(".").map(Number);
      const written = entry.isFile() ? writtenNs(path) : undefined;
      return written === undefined ? [] : { path, pid, nth, writtenNs: written };
    })
    .sort((a, b) => Number(a.writtenNs - b.writtenNs) || a.pid - b.pid || a.nth - b.nth);
}

function take(file: SpoolFile, batch: Batch, introduced: Set<string>, takers: Takers): void {
  // Another drain may have taken it since it was listed, or its writer may have gone on.
  if (writtenNs(file.path) === undefined) return;
  const { records, rest } = splitSpoolFile(readFileSync(file.path));
  const written = writtenNs(file.path) ?? file.writtenNs;
  const at = new Date(Number(written / 1_000_000n));

  if (records.length === 0 || rest.length > 0) {
    const age = Math.abs(Date.now() - at.getTime());
    if (age < (readProcess(file.pid) ? GRACE_MS.anyway : GRACE_MS.writerGone)) return;
    const trailerStart = rest.indexOf(0);
    records.push({ body: trailerStart < 0 ? rest : rest.subarray(0, trailerStart), trailer: {} });
  }

  records.forEach((record, index) => {
    const taker = takers[record.trailer.type ?? ""];
    taker?.(batch, record.body);
    if (taker) return;
    // The same whenever this file is read, so a drain that dies before removing it doubles nothing.
    const position = `${written}:${file.pid}.${file.nth}:${index}`;
    const sighting = readRecord(record);
    batch.record({ ...sighting, position, at });
    for (const note of notesOn(sighting, record, at, batch, introduced)) {
      batch.record({
        source: "scan",
        sessionId: sighting.sessionId,
        position: `${position}:${note.kind}`,
        at,
        ...note,
      });
    }
  });
  batch.afterCommit(() => rmSync(file.path, { force: true }));
}

/** What a payload's trailer adds: the project's root, a shared task list, and the process that holds the session. */
function* notesOn(
  { source, sessionId, kind }: Sighting,
  { trailer }: SpoolRecord,
  at: Date,
  batch: Batch,
  introduced: Set<string>,
): Generator<OwnFact> {
  const session = source === "payload" && sessionId !== null ? batch.session(sessionId) : undefined;
  if (!session || kind === "json.rejected") return;
  const pid = Number(trailer.pid) || 0;

  const taskList = trailer.list ? fileNameOf(trailer.list) : null;
  const news = {
    ...(trailer.project && trailer.project !== session.project && { project: trailer.project }),
    ...(taskList !== session.taskList && { taskList }),
  };
  if (Object.keys(news).length > 0) yield { kind: "note.session", data: news };
  if (kind === "SessionEnd") yield { kind: "note.release", data: { pid } };

  // SessionStart's hook names the process. A session that began before the install has had none, and
  // neither has a fork on old clients, which send it under the parent's id.
  if (kind === "SessionEnd" || session.openedAt || session.closedAt || introduced.has(session.id)) return;
  if (session.status === "live") return;
  introduced.add(session.id);
  const client = readProcess(pid);
  if (client && client.startedAt.getTime() <= at.getTime() + 1000) {
    yield { kind: "note.process", data: { pid, start: client.start, ...vantage() } };
  }
}

import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "@/lib/claude/files";
import { readProcess, vantage } from "@/lib/claude/processes";
import { fileNameOf } from "@/lib/claude/tasks/lists";
import type { OwnFact } from "@/lib/events/kinds";
import type { SpoolRecord } from "@/lib/home/spool";
import type { Batch, Journal } from "@/lib/ingest/journal";
import { oneLine } from "@/lib/text/format";
import { messageOf } from "@/lib/text/refusal";
import { storageFaultOf } from "@/lib/text/storage";
import { readRecord, type Sighting } from "./payload";
import { readSpoolFile } from "./spool-file";

interface SpoolFile {
  path: string;
  pid: number;
  nth: number;
  writtenNs: bigint;
  /** Set once taking it has thrown. */
  fault?: string;
}

/** A file with no trailer is given up on once its writer has gone, or after a hook's longest timeout. */
const GRACE_MS = { writerGone: 2000, anyway: 600_000 };

/** By the trailer's type, who takes the records that are no observation in themselves. */
type Takers = Record<string, (batch: Batch, body: Buffer) => void>;

/** Moves every complete spool file into the log, oldest first. */
export async function drainSpool(journal: Journal, folder: string, takers: Takers = {}): Promise<void> {
  const queue = listSpool(folder);
  for (let done = 0; done < queue.length; ) {
    let next = done;
    let current: SpoolFile | undefined;
    try {
      await journal.write((batch) => {
        const introduced = new Set<string>();
        do {
          current = queue[next++];
          if (current) take(current, batch, introduced, takers);
        } while (next < queue.length && !batch.isFull());
        current = undefined;
      });
      done = next;
    } catch (error) {
      // The batch is undone. It is made again with the file that broke it set aside, or that would stop every drain.
      if (!current || current.fault || storageFaultOf(error)) throw error;
      current.fault = `hookscope could not store it (${oneLine(messageOf(error))})`;
    }
  }
}

const statOf = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false });

/** The file system's clock moves only every few milliseconds. Within a tick, pids give the order. */
function listSpool(folder: string): SpoolFile[] {
  return entriesOf(folder)
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      const [pid = 0, nth = 0] = entry.name.split(".").map(Number);
      const written = entry.isFile() ? statOf(path)?.mtimeNs : undefined;
      return written === undefined ? [] : { path, pid, nth, writtenNs: written };
    })
    .sort((a, b) => Number(a.writtenNs - b.writtenNs) || a.pid - b.pid || a.nth - b.nth);
}

function take(file: SpoolFile, batch: Batch, introduced: Set<string>, takers: Takers): void {
  // Another drain may have taken it since it was listed, or its writer may have gone on.
  const stat = statOf(file.path);
  const content = stat && readSpoolFile(file.path, Number(stat.size));
  if (!content) return;
  const { records, unfinished, unreadable } = content;
  const written = statOf(file.path)?.mtimeNs ?? file.writtenNs;
  const at = new Date(Number(written / 1_000_000n));

  if (unfinished) {
    if (mayBeFinished(file, Date.now() - at.getTime())) return;
    records.push(unfinished);
  }

  records.forEach((record, index) => {
    record.fault ??= file.fault;
    const { type = "" } = record.trailer;
    const taker = !record.fault && Object.hasOwn(takers, type) ? takers[type] : undefined;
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
        at: note.kind === "note.release" ? releaseTime(at, batch.session(sighting.sessionId ?? "")) : at,
        ...note,
      });
    }
  });
  if (!unreadable) batch.afterCommit(() => rmSync(file.path, { force: true }));
}

/** An age below zero means that the clock has been set back, which says nothing against a writer that runs. */
const mayBeFinished = ({ pid }: SpoolFile, age: number) =>
  readProcess(pid) ? age < GRACE_MS.anyway : Math.abs(age) < GRACE_MS.writerGone;

/** No hook takes longer than this to note the process that holds a session. */
const NOTED_WITHIN_MS = 60_000;

/** A release counts only after the hold, which lies in the future if the clock has since been set back. */
function releaseTime(at: Date, session?: { lastEventAt: Date }): Date {
  const last = session?.lastEventAt.getTime() ?? 0;
  return last > Date.now() + GRACE_MS.writerGone ? new Date(last + NOTED_WITHIN_MS) : at;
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

import { unlink } from "node:fs/promises";
import { openLock } from "@/db/lock";
import { codeOf } from "@/domain/errors";
import type { OwnObservation } from "@/domain/kinds";
import { storageFaultOf } from "@/domain/storage-fault";
import { fileNameOf } from "@/lib/claude/tasks/lists";
import type { HomePaths } from "@/lib/home/paths";
import type { Batch, Log } from "@/lib/ingest/log";
import { type Reader, readHere } from "@/lib/ingest/reading/readers";
import { faultOf, GRACE_MS, type Spooled } from "@/lib/ingest/reading/spool";
import { entriesOf } from "@/lib/platform/files";
import { readProcess, thisMachine } from "@/lib/platform/processes";
import { logFeed } from "./feed";
import { logLaunch } from "./launches";

/** Fewer files than this are read before a thread would have started. */
const BACKLOG_FILES = 3000;

/** Returns a function that moves every complete spool file into the log, oldest first. */
export function spoolSource(
  log: Log,
  home: HomePaths,
  readBacklog: Reader,
  takeSnapshot: (batch: Batch, snapshot: string) => void,
) {
  // Once a file is removed, a new hook can take its name. A second drain would remove that hook's file unread.
  const lock = openLock(home.spoolLock);

  function take({ observations, taskSnapshots }: Spooled, batch: Batch, introduced: Set<string>): void {
    for (const snapshot of taskSnapshots) takeSnapshot(batch, snapshot);
    for (const observation of observations) {
      const { source, sessionId, position, at, kind, json } = observation;
      if (kind === "note.launch") logLaunch(batch, { source, sessionId, position, at }, JSON.parse(json));
      else batch.enter(observation);
      for (const note of notesOn(observation, batch, introduced)) {
        batch.record({
          source: "scan",
          sessionId,
          position: `${position}:${note.kind}`,
          at: note.kind === "note.release" ? releaseTime(at, batch.session(sessionId ?? "")) : at,
          ...note,
        });
      }
    }
  }

  async function drain(faults: Map<string, string>): Promise<void> {
    const names = entriesOf(home.spool).flatMap((file) => (file.isFile() ? file.name : []));
    const feed = (names.length < BACKLOG_FILES ? readHere : readBacklog)("spool", { home, names, faults });
    const introduced = new Set<string>();
    const taken: string[] = [];
    let current: string | undefined;
    let removal: Promise<unknown> | undefined;

    function takeFile(spooled: Spooled, batch: Batch): void {
      current = spooled.path;
      take(spooled, batch, introduced);
      if (!spooled.unreadable) taken.push(current);
      current = undefined;
    }

    /** Removing a file can take as long as logging it, so the system does that beside the next batch. */
    async function removeTaken(): Promise<void> {
      await removal;
      removal = Promise.all(taken.splice(0).map((path) => unlink(path).catch(unlessGone)));
      removal.catch(() => {}); // It is awaited later.
    }

    try {
      await logFeed(log, feed, takeFile, removeTaken).finally(() => removal);
    } catch (error) {
      // The batch is undone. It is made again with the file that broke it set aside.
      if (!current || faults.has(current) || storageFaultOf(error)) throw error;
      await drain(faults.set(current, faultOf(error)));
    }
  }

  return () => lock.hold(() => drain(new Map()));
}

function unlessGone(error: unknown): void {
  if (codeOf(error) !== "ENOENT") throw error;
}

/** No hook takes longer than this to note the process that holds a session. */
const NOTED_WITHIN_MS = 60_000;

/** A release counts only after the hold, which lies in the future if the clock has since been set back. */
function releaseTime(at: Date, session?: { lastEventAt: Date }): Date {
  const last = session?.lastEventAt.getTime() ?? 0;
  return last > Date.now() + GRACE_MS.writerGone ? new Date(last + NOTED_WITHIN_MS) : at;
}

/** What a payload's trailer adds: the project's root, a shared task list, and the process that holds the session. */
function* notesOn(
  { source, sessionId, kind, at, trailer }: Spooled["observations"][number],
  batch: Batch,
  introduced: Set<string>,
): Generator<OwnObservation> {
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
  if (kind === "SessionEnd" || session.openedAt || session.closedAt) return;
  if (session.status === "live" || introduced.has(`${pid}:${session.id}`)) return;
  introduced.add(`${pid}:${session.id}`);
  const client = readProcess(pid);
  if (client && client.startedAt.getTime() <= at.getTime() + 1000) {
    yield { kind: "note.process", data: { pid, start: client.start, ...thisMachine() } };
  }
}

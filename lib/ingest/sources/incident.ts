import type { Db } from "@/db/open";
import { getSession } from "@/db/queries/sessions";
import { seqAt } from "@/db/writes/log";
import type { IncidentLine } from "@/domain/events/incident";
import { type Finding, findingSchema, isForeign, isHijack } from "@/domain/findings/finding";
import { IMPORTED, isImported } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";
import type { Batch, Log } from "@/lib/ingest/log";
import { readIncident } from "./incident-file";

export interface Imported {
  sessionIds: string[];
  /** Sessions that were recorded on this machine, which are left as they are. */
  alreadyHere: string[];
  events: number;
  findings: number;
}

/** Logs an exported file. Importing it again adds nothing; a later export of its sessions adds what is new. */
export async function importIncident(log: Log, db: Db, path: string): Promise<Imported> {
  // Read once without writing, so that a faulty file changes nothing.
  for (const _ of readIncident(path));

  const imported: Imported = { sessionIds: [], alreadyHere: [], events: 0, findings: 0 };

  function take(entry: IncidentLine, batch: Batch): void {
    const source = "import";
    if (entry.type === "session") {
      const { id: sessionId, lastEventAt: at, worktree, repository } = entry.session;
      if (batch.isForgotten(sessionId)) return;
      const known = getSession(db, sessionId);
      if (known && !isImported(known.worktree)) return void imported.alreadyHere.push(sessionId);
      const data = {
        ...entry.session,
        worktree: abroad(worktree),
        repository: abroad(repository ?? worktree),
      };
      batch.record({ source, sessionId, at, ...note("note.imported-session", data) });
      imported.sessionIds.push(sessionId);
    } else if (entry.type === "event" && imported.sessionIds.includes(entry.event.sessionId)) {
      const { id, ...event } = entry.event;
      batch.record({ source, position: String(id), ...event });
      imported.events += 1;
    } else if (entry.type === "finding") {
      const sessionIds = entry.finding.sessionIds.filter((id) => imported.sessionIds.includes(id));
      const localId = (id: number) => seqAt(db, sessionIds, source, String(id));
      const finding = renumbered(entry.finding, localId);
      if (!finding || !sessionIds[0] || finding.sessionIds.some((id) => imported.alreadyHere.includes(id)))
        return;
      const data = { ...finding, project: abroad(finding.project), fixes: [] };
      batch.record({
        source,
        sessionId: sessionIds[0],
        at: finding.lastAt,
        ...note("note.imported-finding", data),
      });
      imported.findings += 1;
    }
  }

  const entries = readIncident(path);
  for (let next = entries.next(); !next.done; ) {
    await log.write((batch) => {
      for (; !next.done && !batch.isFull(); next = entries.next()) take(next.value, batch);
    });
  }
  return imported;
}

const abroad = (worktree: string | null) => (isImported(worktree) ? worktree : IMPORTED + (worktree ?? ""));

function note(kind: string, value: object) {
  const json = JSON.stringify(value);
  return { kind, position: hashId(json), data: JSON.parse(json) };
}

/** With this machine's event ids. What points into a session that was not exported is left out. */
function renumbered(finding: Finding, localId: (id: number) => number | undefined): Finding | undefined {
  const moved = <Pointer extends { eventId: number }>(pointer: Pointer) => ({
    ...pointer,
    eventId: localId(pointer.eventId),
  });
  const link = finding.link && {
    ...finding.link,
    cause: moved(finding.link.cause),
    effect: moved(finding.link.effect),
  };
  return findingSchema.safeParse({
    ...finding,
    evidence: finding.evidence.flatMap((id) => localId(id) ?? []),
    story: finding.story.map(moved).filter(({ eventId }) => eventId),
    link: link?.cause.eventId && link.effect.eventId ? link : undefined,
    ...(isHijack(finding) && {
      firstBlockId: localId(finding.firstBlockId),
      freedAtId: finding.freedAtId && (localId(finding.freedAtId) ?? null),
    }),
    ...(isForeign(finding) && {
      sourceId: localId(finding.sourceId),
      saidId: localId(finding.saidId),
      editIds: finding.editIds.flatMap((id) => localId(id) ?? []),
    }),
  }).data;
}

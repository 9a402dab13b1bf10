import type { Db } from "@/db/open";
import { getSession } from "@/db/queries/sessions";
import { SETUP_POSITION } from "@/db/queries/settings";
import { seqAt } from "@/db/writes/log";
import type { IncidentLine } from "@/domain/events/incident";
import type { Observation } from "@/domain/events/observation";
import { type Finding, findingSchema, isForeign, isHijack } from "@/domain/findings/finding";
import { IMPORTED, isImported } from "@/domain/sessions/session";
import { hashId } from "@/domain/text/hash";
import type { Batch, Log } from "@/lib/ingest/log";
import { readIncident } from "./incident-file";

export interface Imported {
  /** The sessions that gained anything, and how many events and findings are new or changed. */
  sessionIds: string[];
  events: number;
  findings: number;
  /** Sessions of which an earlier import has brought everything. */
  unchanged: string[];
  /** Sessions that were recorded on this machine, which are left as they are. */
  alreadyHere: string[];
  forgotten: string[];
}

const source = "import";

/** Logs an exported file. Importing it again adds nothing; a later export of its sessions adds what is new. */
export async function importIncident(log: Log, db: Db, path: string): Promise<Imported> {
  // Read once without writing, so that a faulty file changes nothing.
  for (const _ of readIncident(path));

  const [taken, gained] = [new Set<string>(), new Set<string>()];
  const imported: Omit<Imported, "sessionIds" | "unchanged"> = {
    events: 0,
    findings: 0,
    alreadyHere: [],
    forgotten: [],
  };

  /** True if the log has gained it. */
  function add(batch: Batch, seen: Omit<Observation, "source"> & { sessionId: string }): boolean {
    const isNew = batch.record({ source, ...seen });
    if (isNew) gained.add(seen.sessionId);
    return isNew;
  }

  function take(entry: IncidentLine, batch: Batch): void {
    if (entry.type === "session") {
      const { session, setup } = entry;
      const { id: sessionId, lastEventAt: at, worktree, repository } = session;
      if (batch.isForgotten(sessionId)) return void imported.forgotten.push(sessionId);
      const known = getSession(db, sessionId);
      if (known && !isImported(known.worktree)) return void imported.alreadyHere.push(sessionId);
      const data = { ...session, worktree: abroad(worktree), repository: abroad(repository ?? worktree) };
      add(batch, { sessionId, at, ...note("note.imported-session", data) });
      if (setup) add(batch, { sessionId, at, ...note("note.imported-setup", setup, SETUP_POSITION) });
      taken.add(sessionId);
    } else if (entry.type === "event" && taken.has(entry.event.sessionId)) {
      const { id, ...event } = entry.event;
      if (add(batch, { position: String(id), ...event })) imported.events += 1;
    } else if (entry.type === "finding") {
      const sessionIds = entry.finding.sessionIds.filter((id) => taken.has(id));
      const finding = renumbered(entry.finding, (id) => seqAt(db, sessionIds, source, String(id)));
      const [sessionId] = sessionIds;
      if (!finding || !sessionId || finding.sessionIds.some((id) => imported.alreadyHere.includes(id)))
        return;
      const data = { ...finding, project: abroad(finding.project), fixes: [] };
      if (add(batch, { sessionId, at: finding.lastAt, ...note("note.imported-finding", data) }))
        imported.findings += 1;
    }
  }

  const entries = readIncident(path);
  for (let next = entries.next(); !next.done; ) {
    await log.write((batch) => {
      for (; !next.done && !batch.isFull(); next = entries.next()) take(next.value, batch);
    });
  }
  return { ...imported, sessionIds: [...gained], unchanged: [...taken].filter((id) => !gained.has(id)) };
}

const abroad = (worktree: string | null) => (isImported(worktree) ? worktree : IMPORTED + (worktree ?? ""));

function note(kind: string, value: object, prefix = "") {
  const json = JSON.stringify(value);
  return { kind, position: prefix + hashId(json), data: JSON.parse(json) };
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

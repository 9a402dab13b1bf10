import type { Db } from "@/db/open";
import { listEvents } from "@/db/queries/events";
import { listFindings } from "@/db/queries/findings";
import { findSession } from "@/db/queries/sessions";
import { unique } from "@/domain/collections";
import { INCIDENT_FORMAT, type IncidentLine } from "@/domain/events/incident";
import { shortId } from "@/domain/text/format";
import { redact } from "@/lib/ingest/redact";

const PAGE = 200;

/** Some sessions, their events and their findings, as a file that `import` reads on another machine. */
export function exportIncident(db: Db, ids: readonly string[]) {
  const sessionIds = unique(ids.map((id) => findSession(db, id).id));
  const involved = sessionIds.flatMap((sessionId) => listFindings(db, { sessionId }).items);
  const findings = [...new Map(involved.map((finding) => [finding.id, finding])).values()];

  function* entries(): Generator<IncidentLine> {
    for (const id of sessionIds) {
      // These serve to look up the session's hooks, which only this machine can.
      const { transcript, launches, goals, ...session } = findSession(db, id);
      yield { type: "session", session };
    }
    for (const sessionId of sessionIds) {
      for (let cursor: string | null | undefined; cursor !== null; ) {
        const page = listEvents(db, { sessionId, cursor, limit: PAGE });
        for (const event of page.items) yield { type: "event", event: { ...event, sessionId } };
        cursor = page.next;
      }
    }
    for (const finding of findings) yield { type: "finding", finding };
    yield { type: "end" };
  }

  function* lines(): Generator<string> {
    yield `${JSON.stringify({ hookscope: "incident", format: INCIDENT_FORMAT })}\n`;
    // Again, since this version may know secrets that the one which recorded them did not.
    for (const entry of entries()) yield `${JSON.stringify(redact(JSON.parse(JSON.stringify(entry))))}\n`;
  }

  return {
    fileName: `hookscope-${shortId(sessionIds[0] ?? "").replace(/[^\w-]/g, "_")}.jsonl`,
    sessionIds,
    /** Sessions that have a part in these findings, and were not asked for. */
    leftOut: unique(findings.flatMap((finding) => finding.sessionIds)).filter(
      (id) => !sessionIds.includes(id),
    ),
    lines: lines(),
  };
}

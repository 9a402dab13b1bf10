import type { Db } from "@/db/open";
import { listEvents } from "@/db/queries/events";
import { listFindings } from "@/db/queries/findings";
import { findSession, getSession } from "@/db/queries/sessions";
import { hookSetupOf } from "@/db/queries/settings";
import { unique } from "@/domain/collections";
import { type ExportScope, INCIDENT_FORMAT, type IncidentLine } from "@/domain/events/incident";
import { type Finding, isForeign, isHijack } from "@/domain/findings/finding";
import { versionsDuring } from "@/domain/hooks/settings";
import { shortId } from "@/domain/text/format";
import { redact } from "@/lib/ingest/redact";

const PAGE = 200;

/** The sessions that a finding passed between. A hook that fails in fifty sessions needs none of the others. */
function partiesOf(finding: Finding): string[] {
  const { link } = finding;
  return [
    ...(isHijack(finding) || isForeign(finding) ? [finding.owner, finding.victim] : []),
    ...(link ? [link.cause.sessionId, link.effect.sessionId] : []),
    ...(link ? finding.story.flatMap(({ sessionId }) => sessionId ?? []) : []),
  ];
}

/**
 * Some sessions, their events and their findings, as a file that `import` reads on another machine. Unless it
 * is to hold `only` these, the other parties to their findings come along.
 */
export function exportIncident(db: Db, ids: readonly string[], { only = false } = {}) {
  const findingsOf = (sessionIds: string[]) =>
    sessionIds.flatMap((sessionId) => listFindings(db, { sessionId }).items);
  const asked = unique(ids.map((id) => findSession(db, id).id));
  const theirs = findingsOf(asked);
  const others = unique(theirs.flatMap(partiesOf)).flatMap((id) =>
    asked.includes(id) ? [] : (getSession(db, id) ?? []),
  );
  const scope: ExportScope = { added: only ? [] : others, leftOut: only ? others : [] };
  const addedIds = scope.added.map(({ id }) => id);
  const sessionIds = [...asked, ...addedIds];
  // An added session brings no more sessions, or one export could take a project's whole history.
  const alongside = findingsOf(addedIds).filter((one) =>
    partiesOf(one).every((id) => sessionIds.includes(id)),
  );
  const findings = new Map([...theirs, ...alongside].map((finding) => [finding.id, finding]));

  function* entries(): Generator<IncidentLine> {
    for (const id of sessionIds) {
      const { session: whole, versions } = hookSetupOf(db, findSession(db, id));
      const { transcript, launches, goals, ...session } = whole;
      yield {
        type: "session",
        session,
        setup: { launches, goals, versions: versionsDuring(versions, whole) },
      };
    }
    for (const sessionId of sessionIds) {
      for (let cursor: string | null | undefined; cursor !== null; ) {
        const page = listEvents(db, { sessionId, cursor, limit: PAGE });
        for (const event of page.items) yield { type: "event", event: { ...event, sessionId } };
        cursor = page.next;
      }
    }
    for (const finding of findings.values()) yield { type: "finding", finding };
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
    ...scope,
    lines: lines(),
  };
}

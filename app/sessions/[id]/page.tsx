import { notFound } from "next/navigation";
import { fixActions } from "@/app/_lib/fix-actions";
import { type SearchProps, searchOf } from "@/app/_lib/search";
import { FindingStrip } from "@/components/findings/finding-strip";
import { SessionHeader } from "@/components/sessions/session-header";
import { sessionTitle } from "@/components/sessions/session-link";
import { EventPanel } from "@/components/timeline/event-panel";
import { EventRows } from "@/components/timeline/event-rows";
import { type Capture, toRows } from "@/components/timeline/rows";
import { pageHref, TimelinePager } from "@/components/timeline/timeline-pager";
import type { Db } from "@/db/open";
import { getEvent } from "@/db/queries/events";
import { listFindings } from "@/db/queries/findings";
import { findSession } from "@/db/queries/sessions";
import { pageCount, pageOfEvent, timelinePage } from "@/db/queries/timeline";
import { consoleHost } from "@/lib/actions/console";
import type { Finding } from "@/lib/events/finding";
import { isOver } from "@/lib/events/session";
import { Refusal } from "@/lib/text/refusal";

interface SessionProps extends SearchProps {
  params: Promise<{ id: string }>;
}

async function sessionOf({ params }: SessionProps) {
  try {
    return findSession(consoleHost().db, decodeURIComponent((await params).id));
  } catch (error) {
    if (error instanceof Refusal || error instanceof URIError) notFound();
    throw error;
  }
}

const capturesOf = (db: Db, sessionId: string, findings: Finding[]): Capture[] =>
  findings.flatMap((finding) => {
    if (finding.kind !== "loop-hijack" || finding.victim !== sessionId) return [];
    const from = getEvent(db, finding.firstBlockId);
    const to = finding.freedAtId === null ? undefined : getEvent(db, finding.freedAtId);
    return from ? [{ from, to }] : [];
  });

export const generateMetadata = async (props: SessionProps) => ({
  title: sessionTitle(await sessionOf(props)),
});

export default async function SessionPage(props: SessionProps) {
  const session = await sessionOf(props);
  const search = await searchOf(props);
  const { db } = consoleHost();

  const findings = listFindings(db, { sessionId: session.id }).items;
  const event = search.event === undefined ? undefined : getEvent(db, search.event);
  const pages = pageCount(session.eventCount);
  const page =
    event?.sessionId === session.id
      ? pageOfEvent(db, session.id, event)
      : Math.min(search.page ?? (isOver(session.status) ? 1 : pages), pages);
  const rows = toRows(timelinePage(db, session.id, page), capturesOf(db, session.id, findings), event?.id);
  const selected = event && rows.find(({ eventIds }) => eventIds.includes(event.id));

  return (
    <div data-fill className="flex h-full flex-col bg-surface">
      <SessionHeader session={session} />
      {findings.length > 0 && (
        <div className="max-h-36 shrink-0 overflow-y-auto border-b bg-canvas">
          <FindingStrip findings={findings} actions={fixActions} />
        </div>
      )}
      <div className="flex min-h-0 flex-1">
        <div className="flex min-w-0 flex-1 flex-col">
          {rows.length > 0 ? (
            <EventRows key={page} session={session} rows={rows} selected={selected} />
          ) : (
            <p className="p-8 text-center text-muted">No events are recorded for this session yet.</p>
          )}
          {pages > 1 && <TimelinePager sessionId={session.id} page={page} pages={pages} />}
        </div>
        {selected && (
          <EventPanel
            row={selected}
            events={selected.eventIds.flatMap((id) => getEvent(db, id) ?? [])}
            closeHref={pageHref(session.id, page)}
          />
        )}
      </div>
    </div>
  );
}

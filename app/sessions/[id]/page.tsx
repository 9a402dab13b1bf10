import { notFound } from "next/navigation";
import { fixActions } from "@/app/_lib/fix-actions";
import { relativesOf } from "@/app/_lib/sessions";
import { FindingStrip } from "@/components/findings/finding-strip";
import { SessionHeader } from "@/components/sessions/session-header";
import { sessionTitle } from "@/components/sessions/session-link";
import { Extent } from "@/components/timeline/extent";
import { Timeline } from "@/components/timeline/timeline";
import { findingsOfSession } from "@/db/queries/inbox";
import { findSession } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import { consoleHost } from "@/lib/runtime/console-host";
import { forgetAction } from "./actions";

interface SessionProps {
  params: Promise<{ id: string }>;
}

/** Next gives a page its parameters encoded, and the page's metadata the same ones decoded. */
function decoded(id: string): string {
  try {
    return decodeURIComponent(id);
  } catch {
    return id;
  }
}

async function sessionOf({ params }: SessionProps) {
  try {
    return findSession(consoleHost().db, decoded((await params).id));
  } catch (error) {
    if (error instanceof Refusal) notFound();
    throw error;
  }
}

export const generateMetadata = async (props: SessionProps) => ({
  title: sessionTitle(await sessionOf(props)),
});

export default async function SessionPage(props: SessionProps) {
  const session = await sessionOf(props);
  const { db } = consoleHost();
  const findings = findingsOfSession(db, session.id);

  return (
    <div data-fill className="flex h-full flex-col bg-surface">
      <SessionHeader
        session={session}
        relatives={relativesOf(db, [session])}
        extent={<Extent sessionId={session.id} findings={findings} />}
        forget={forgetAction}
      />
      <FindingStrip findings={findings} actions={fixActions} />
      <Timeline key={session.id} session={session} findings={findings} />
    </div>
  );
}

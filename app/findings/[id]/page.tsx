import { CircleOff } from "lucide-react";
import { redirect } from "next/navigation";
import { FindingCards } from "@/app/_lib/finding-cards";
import { FindingLines } from "@/components/findings/finding-lines";
import { findingsPage, interferencePage } from "@/components/navigation/pages";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { findingById, successorOf, worstFindings } from "@/db/queries/inbox";
import { headlineOf } from "@/domain/findings/finding";
import { isInterference } from "@/lib/findings/catalog";
import { consoleHost } from "@/lib/runtime/console-host";

export const metadata = { title: "Finding" };

const allFindings = (
  <ButtonLink href="/findings" variant="quiet" small>
    All findings
  </ButtonLink>
);

/** Every finding's link. What passed between sessions is shown with its drawing, on `/interference`. */
export default async function FindingPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const { db } = consoleHost();
  const original = findingById(db, id);
  const finding = original ?? successorOf(db, id);
  if (!finding) return <Gone />;
  if (isInterference(finding)) redirect(interferencePage.href({ finding: finding.id, replaced: !original }));

  return (
    <Page
      title="Finding"
      actions={
        <>
          <ButtonLink href={findingsPage.href({ project: [finding.project] })} variant="quiet" small>
            Others in this project
          </ButtonLink>
          {allFindings}
        </>
      }
    >
      <h2 className="sr-only">What was found</h2>
      <FindingCards findings={[finding]} withDiffs />
    </Page>
  );
}

function Gone() {
  const open = worstFindings(consoleHost().db, { status: ["open"] }, 10);
  return (
    <Page title="Finding" actions={allFindings}>
      <EmptyState icon={CircleOff} title="This finding is no longer here">
        A finding is removed when later events disprove it, as when a loop ends without capturing anybody, and
        when its session is forgotten or pruned. The link may also come from another machine's console.
      </EmptyState>
      {open.length > 0 && (
        <Section title="Open now">
          <FindingLines label="Open findings" findings={open.map(headlineOf)} />
        </Section>
      )}
    </Page>
  );
}

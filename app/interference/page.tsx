import { ShieldCheck } from "lucide-react";
import { notFound } from "next/navigation";
import { FindingCards } from "@/app/_lib/finding-cards";
import { type SearchProps, searchOf } from "@/app/_lib/search";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { listFindings } from "@/db/queries/findings";
import { consoleHost } from "@/lib/actions/console";

export const metadata = { title: "Interference" };

const heading = { title: "Interference", note: "What one session did to another." };

export default async function InterferencePage(props: SearchProps) {
  const { finding, cursor } = await searchOf(props);
  return finding === undefined ? <AllFindings cursor={cursor} /> : <OneFinding id={finding} />;
}

function OneFinding({ id }: { id: string }) {
  const finding = listFindings(consoleHost().db).items.find((candidate) => candidate.id === id) ?? notFound();
  return (
    <Page {...heading} actions={<ButtonLink href="/interference">All findings</ButtonLink>}>
      <Section title="Selected finding">
        <FindingCards findings={[finding]} />
      </Section>
    </Page>
  );
}

function AllFindings({ cursor }: { cursor?: string }) {
  const { db } = consoleHost();
  const open = listFindings(db, { status: "open" }).items;
  const resolved = listFindings(db, { status: "resolved", cursor, limit: 10 });

  return (
    <Page {...heading}>
      <Section title="Happening now">
        <FindingCards findings={open} />
        {open.length === 0 && (
          <EmptyState icon={ShieldCheck} title="No session is interfering with another">
            When a loop captures a session that did not start it, the owner, the victim and the hook appear
            here.
          </EmptyState>
        )}
      </Section>
      {resolved.items.length > 0 && (
        <Section title="Resolved">
          <FindingCards findings={resolved.items} />
        </Section>
      )}
      <Pager path="/interference" cursor={cursor} next={resolved.next} />
    </Page>
  );
}

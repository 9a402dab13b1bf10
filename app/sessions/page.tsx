import { Inbox } from "lucide-react";
import { type SearchProps, searchOf } from "@/app/_lib/search";
import { SessionTable } from "@/components/sessions/session-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { listFindings } from "@/db/queries/findings";
import { listSessions } from "@/db/queries/sessions";
import { consoleHost } from "@/lib/actions/console";

export const metadata = { title: "Sessions" };

export default async function SessionsPage(props: SearchProps) {
  const { cursor } = await searchOf(props);
  const { db } = consoleHost();
  const { items, next } = listSessions(db, { cursor, limit: 100 });

  return (
    <Page title="Sessions" note="The most recently active first.">
      {items.length > 0 ? (
        <SessionTable
          label="Sessions"
          sessions={items}
          findings={listFindings(db, { status: "open" }).items}
        />
      ) : (
        <EmptyState icon={Inbox} title="No sessions yet">
          Start Claude Code in any project, and the session appears here.
        </EmptyState>
      )}
      <Pager path="/sessions" cursor={cursor} next={next} />
    </Page>
  );
}

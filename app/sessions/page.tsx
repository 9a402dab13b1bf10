import { Inbox, SearchX } from "lucide-react";
import { SessionList } from "@/app/_lib/session-list";
import { Choices } from "@/components/navigation/choices";
import { CursorPager } from "@/components/navigation/pager";
import { type SearchProps, sessionsPage } from "@/components/navigation/pages";
import { SessionFilter } from "@/components/sessions/session-filter";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { listLiveFirst } from "@/db/queries/sessions";
import { consoleHost } from "@/lib/runtime/console-host";

export const metadata = { title: "Sessions" };

const states = [
  { text: "All", state: null, statuses: undefined },
  { text: "Live", state: "live", statuses: ["live", "unknown"] },
  { text: "Over", state: "over", statuses: ["ended", "dead"] },
] as const;

export default async function SessionsPage(props: SearchProps) {
  const { cursor, q, state } = await sessionsPage.load(props);
  const statuses = states.find((choice) => choice.state === state)?.statuses;
  const { items, next } = listLiveFirst(consoleHost().db, {
    text: q ?? undefined,
    statuses,
    withoutLoneEnds: true,
    cursor: cursor ?? undefined,
    limit: 50,
  });
  const choices = states.map((choice) => ({
    text: choice.text,
    href: sessionsPage.href({ q, state: choice.state }),
    current: choice.state === state,
  }));

  return (
    <Page
      title="Sessions"
      note="Live ones first, then the most recent."
      actions={
        <>
          <SessionFilter />
          <Choices label="State" choices={choices} />
        </>
      }
    >
      {items.length > 0 ? (
        <SessionList label="Sessions" sessions={items} inGroups />
      ) : q || state ? (
        <EmptyState icon={SearchX} title="No session matches">
          The filter looks for each word in a session's title, first prompt, project, branch and id.
        </EmptyState>
      ) : (
        <EmptyState icon={Inbox} title="No sessions yet">
          Start Claude Code in any project, and the session appears here.
        </EmptyState>
      )}
      <CursorPager cursor={cursor} next={next} href={(cursor) => sessionsPage.href({ q, state, cursor })} />
    </Page>
  );
}

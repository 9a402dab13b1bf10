import { Inbox, SearchX } from "lucide-react";
import { currentMutes, Menu, muteActions } from "@/app/_lib/finding-cards";
import { Filters } from "@/components/inbox/filters";
import { FindingList } from "@/components/inbox/finding-list";
import { MuteList } from "@/components/inbox/mutes";
import { Pager, pageOf } from "@/components/navigation/pager";
import { findingsPage, type SearchProps } from "@/components/navigation/pages";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { countByFacet, countFindings, worstFindings } from "@/db/queries/inbox";
import { countHidden } from "@/db/queries/mutes";
import { plural } from "@/domain/text/format";
import { consoleHost } from "@/lib/runtime/console-host";

export const metadata = { title: "Findings" };

const PAGE = 50;

export default async function FindingsPage(props: SearchProps) {
  const { page: wanted, ...filter } = await findingsPage.load(props);
  const { db } = consoleHost();
  const [all, open, matching] = [
    countFindings(db, {}),
    countFindings(db, { status: ["open"] }),
    countFindings(db, filter),
  ];
  const { page, pages, offset } = pageOf(matching, PAGE, wanted);
  const mutes = currentMutes();

  return (
    <Page
      title="Findings"
      note={
        matching < all
          ? `${matching} of ${plural(all, "finding")}.`
          : `${plural(all, "finding")}, ${open} open.`
      }
      actions={
        mutes.length > 0 && (
          <ButtonLink href="#muted" variant="quiet" small>
            {plural(mutes.length, "mute")}
          </ButtonLink>
        )
      }
    >
      {all === 0 ? (
        <EmptyState icon={Inbox} title="Nothing has been found">
          A hook that fails, a loop that goes wrong and a session that disturbs another appear here, from
          every project that is recorded.
        </EmptyState>
      ) : (
        <div className="flex flex-col gap-3">
          <Filters counts={countByFacet(db, filter)} />
          {matching === 0 ? (
            <EmptyState icon={SearchX} title="No finding matches these filters">
              Clear them to see {plural(all, "finding")}.
            </EmptyState>
          ) : (
            <FindingList
              findings={worstFindings(db, filter, PAGE, offset)}
              menuOf={(finding) => <Menu finding={finding} mutes={mutes} />}
            />
          )}
          <Pager page={page} pages={pages} href={(page) => findingsPage.href({ ...filter, page })} />
        </div>
      )}
      <MuteList
        mutes={mutes.map((mute) => ({ mute, hidden: countHidden(db, [mute]) }))}
        actions={muteActions}
      />
    </Page>
  );
}

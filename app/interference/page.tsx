import { ShieldQuestion } from "lucide-react";
import { redirect } from "next/navigation";
import { FindingCards } from "@/app/_lib/finding-cards";
import { findingHref, findingTitle, sentenceCase } from "@/components/findings/finding-label";
import { Checked } from "@/components/interference/checked";
import { FindingPicker } from "@/components/interference/finding-picker";
import { StepLight } from "@/components/interference/step-light";
import { Choices } from "@/components/navigation/choices";
import { Link } from "@/components/navigation/link";
import { Pager, pageOf } from "@/components/navigation/pager";
import { findingsPage, interferencePage, type SearchProps } from "@/components/navigation/pages";
import { ProjectPicker } from "@/components/navigation/project-picker";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { countFindings, findingById, listProjects, worstFindings } from "@/db/queries/inbox";
import { type Finding, findingStatuses } from "@/domain/findings/finding";
import { plural } from "@/domain/text/format";
import { reportCoverage } from "@/lib/actions/findings/report-coverage";
import { interferenceKinds, interferenceRules, isInterference } from "@/lib/findings/catalog";
import { consoleHost } from "@/lib/runtime/console-host";
import { Drawing } from "./drawing";

export const metadata = { title: "Interference" };

const PAGE = 12;
const ALL_CLEAR = "No session is interfering with another";

const kinds = interferenceRules.map(({ kind, content }) => ({
  kind,
  needsContent: content !== "none" && "needs" in content,
}));

export default async function InterferencePage(props: SearchProps) {
  const params = await interferencePage.load(props);
  const status = params.status ?? undefined;
  const { db } = consoleHost();
  const projects = listProjects(db, { interference: interferenceKinds });
  const named = params.finding === null ? undefined : findingById(db, params.finding);
  if (params.finding !== null && !(named && isInterference(named))) redirect(findingHref(params.finding));
  const worktree = named?.project ?? params.project ?? projects[0]?.path;
  if (worktree === undefined) {
    return (
      <Page title="Interference">
        <EmptyState icon={ShieldQuestion} title={ALL_CLEAR}>
          No session has been recorded yet, so there was nothing to check. When one reaches another through a
          hook, a task or a file, an arrow joins their lanes here.
        </EmptyState>
      </Page>
    );
  }

  const scope = { project: [worktree], status: status && [status], interference: interferenceKinds };
  const { page, pages, offset } = pageOf(countFindings(db, scope), PAGE, params.page);
  const findings = worstFindings(db, scope, PAGE, offset);
  const chosen = named ?? findings[0];
  const { href } = interferencePage;
  const choose = ({ id }: Finding) => href({ finding: id, status, page });
  const tabs = projects.map((project) => ({ ...project, href: href({ project: project.path }) }));
  const statuses = [undefined, ...findingStatuses].map((choice) => ({
    text: sentenceCase(choice ?? "all"),
    href: href({ project: worktree, status: choice }),
    current: choice === status,
  }));

  return (
    <Page
      title="Interference"
      note={<Elsewhere worktree={worktree} />}
      actions={<ProjectPicker projects={tabs} current={worktree} />}
    >
      {named && params.replaced && (
        <p role="status" className="rounded-lg bg-warning-soft px-4 py-2.5 text-warning">
          The warning that you opened has come true, and has given way to this{" "}
          {findingTitle(named).toLowerCase()}.
        </p>
      )}
      <div className="flex gap-4 max-xl:flex-col">
        {(chosen || status) && (
          <div className="flex shrink-0 flex-col gap-2 xl:w-76">
            <Choices label="Status" choices={statuses} />
            {findings.length > 0 && <FindingPicker findings={findings} chosen={chosen} hrefOf={choose} />}
            <Pager page={page} pages={pages} href={(page) => href({ project: worktree, status, page })} />
          </div>
        )}
        <StepLight>
          <Drawing worktree={worktree} findings={findings} chosen={chosen} hrefOf={choose} />
          <h2 className="sr-only">What was found</h2>
          {chosen ? (
            <FindingCards findings={[chosen]} withDiffs />
          ) : (
            <Checked
              title={status ? `This project has no ${status} finding` : ALL_CLEAR}
              coverage={reportCoverage(db, worktree)}
              kinds={kinds}
            />
          )}
        </StepLight>
      </div>
    </Page>
  );
}

/** A project's open findings that are not between sessions. */
function Elsewhere({ worktree }: { worktree: string }) {
  const { db } = consoleHost();
  const filter = { project: [worktree], status: ["open" as const] };
  const others =
    countFindings(db, filter) - countFindings(db, { ...filter, interference: interferenceKinds });
  return (
    others > 0 && (
      <Link href={findingsPage.href(filter)} className="underline hover:text-accent">
        {plural(others, "open finding")} of other kinds
      </Link>
    )
  );
}

import { ShieldCheck } from "lucide-react";
import { notFound } from "next/navigation";
import { FindingCards } from "@/app/_lib/finding-cards";
import { sentenceCase } from "@/components/findings/finding-label";
import { FindingPicker } from "@/components/interference/finding-picker";
import { StepLight } from "@/components/interference/step-light";
import { Choices } from "@/components/navigation/choices";
import { Pager, pageOf } from "@/components/navigation/pager";
import { interferencePage, type SearchProps } from "@/components/navigation/pages";
import { ProjectPicker } from "@/components/navigation/project-picker";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { countFindings, findingById, listProjects, worstFindings } from "@/db/queries/inbox";
import { type Finding, findingStatuses } from "@/domain/findings/finding";
import { consoleHost } from "@/lib/runtime/console-host";
import { Drawing } from "./drawing";

export const metadata = { title: "Interference" };

const PAGE = 12;

export default async function InterferencePage(props: SearchProps) {
  const params = await interferencePage.load(props);
  const status = params.status ?? undefined;
  const { db } = consoleHost();
  const projects = listProjects(db);
  const named = params.finding === null ? undefined : (findingById(db, params.finding) ?? notFound());
  const worktree = named?.project ?? params.project ?? projects[0]?.path;
  if (worktree === undefined) {
    return (
      <Page title="Interference">
        <AllClear />
      </Page>
    );
  }

  const { page, pages, offset } = pageOf(countFindings(db, { worktree, status }), PAGE, params.page);
  const findings = worstFindings(db, { worktree, status }, PAGE, offset);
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
    <Page title="Interference" actions={<ProjectPicker projects={tabs} current={worktree} />}>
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
          {chosen ? <FindingCards findings={[chosen]} /> : <AllClear status={status} />}
        </StepLight>
      </div>
    </Page>
  );
}

const AllClear = ({ status }: { status?: Finding["status"] }) => (
  <EmptyState
    icon={ShieldCheck}
    title={status ? `This project has no ${status} finding` : "No session is interfering with another"}
  >
    When one session reaches another through a state file, a task or a source file, an arrow joins their
    lanes.
  </EmptyState>
);

import { ShieldCheck } from "lucide-react";
import { notFound } from "next/navigation";
import { FindingCards } from "@/app/_lib/finding-cards";
import { type SearchProps, searchOf } from "@/app/_lib/search";
import { sentenceCase } from "@/components/findings/finding-label";
import { FindingPicker } from "@/components/interference/finding-picker";
import { ProjectPicker } from "@/components/interference/project-picker";
import { StepLight } from "@/components/interference/step-light";
import { ButtonLink } from "@/components/ui/button";
import { Choices } from "@/components/ui/choices";
import { EmptyState } from "@/components/ui/empty-state";
import { hrefOf, type Query } from "@/components/ui/href";
import { Page } from "@/components/ui/page";
import { countFindings, findingById, listProjects, worstFindings } from "@/db/queries/attention";
import { type Finding, findingStatuses } from "@/domain/findings/finding";
import { consoleHost } from "@/lib/runtime/console-host";
import { Drawing } from "./drawing";

export const metadata = { title: "Interference" };

const PAGE = 12;

export default async function InterferencePage(props: SearchProps) {
  const { status, ...search } = await searchOf(props);
  const { db } = consoleHost();
  const projects = listProjects(db);
  const named = search.finding === undefined ? undefined : (findingById(db, search.finding) ?? notFound());
  const worktree = named?.project ?? search.project ?? projects[0]?.path;
  if (worktree === undefined) {
    return (
      <Page title="Interference">
        <AllClear />
      </Page>
    );
  }

  const pages = Math.max(1, Math.ceil(countFindings(db, { worktree, status }) / PAGE));
  const page = Math.min(search.page ?? 1, pages);
  const findings = worstFindings(db, { worktree, status }, PAGE, (page - 1) * PAGE);
  const chosen = named ?? findings[0];
  const inProject = (query: Query) => hrefOf("/interference", { project: worktree, status, ...query });
  const choose = ({ id }: Finding) => hrefOf("/interference", { finding: id, status, page: search.page });
  const statuses = [undefined, ...findingStatuses].map((choice) => ({
    text: sentenceCase(choice ?? "all"),
    href: inProject({ status: choice }),
    current: choice === status,
  }));

  return (
    <Page title="Interference" actions={<ProjectPicker projects={projects} current={worktree} />}>
      <div className="flex gap-4 max-xl:flex-col">
        {(chosen || status) && (
          <div className="flex shrink-0 flex-col gap-2 xl:w-76">
            <Choices label="Status" choices={statuses} />
            {findings.length > 0 && <FindingPicker findings={findings} chosen={chosen} hrefOf={choose} />}
            {pages > 1 && (
              <nav aria-label="Pages" className="flex items-center gap-2 text-muted text-xs">
                <span className="flex-1">
                  Page {page} of {pages}
                </span>
                {page > 1 && (
                  <ButtonLink small href={inProject({ page: page - 1 })}>
                    Previous
                  </ButtonLink>
                )}
                {page < pages && (
                  <ButtonLink small href={inProject({ page: page + 1 })}>
                    Next
                  </ButtonLink>
                )}
              </nav>
            )}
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

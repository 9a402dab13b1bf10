import { ShieldQuestion } from "lucide-react";
import { notFound } from "next/navigation";
import { FindingCards } from "@/app/_lib/finding-cards";
import { sentenceCase } from "@/components/findings/finding-label";
import { Checked } from "@/components/interference/checked";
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
import { reportCoverage } from "@/lib/actions/findings/report-coverage";
import { rulesByTopic } from "@/lib/findings/catalog";
import { consoleHost } from "@/lib/runtime/console-host";
import { Drawing } from "./drawing";

export const metadata = { title: "Interference" };

const PAGE = 12;
const ALL_CLEAR = "No session is interfering with another";

const kinds = ["Between sessions", "Loops"]
  .flatMap((topic) => rulesByTopic[topic] ?? [])
  .map(({ kind, content }) => ({ kind, needsContent: content !== "none" && "needs" in content }));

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
        <EmptyState icon={ShieldQuestion} title={ALL_CLEAR}>
          No session has been recorded yet, so there was nothing to check. When one reaches another through a
          hook, a task or a file, an arrow joins their lanes here.
        </EmptyState>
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

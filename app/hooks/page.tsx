import { Webhook } from "lucide-react";
import { sessionsById } from "@/app/_lib/sessions";
import { FailureTable } from "@/components/hooks/failure-table";
import { HookProblems } from "@/components/hooks/hook-problems";
import { HookTable } from "@/components/hooks/hook-table";
import { HookSwitches } from "@/components/hooks/switches";
import { WaitTable } from "@/components/hooks/wait-table";
import { UninstallButton } from "@/components/install/uninstall-button";
import { hooksPage, type SearchProps } from "@/components/navigation/pages";
import { ProjectPicker } from "@/components/navigation/project-picker";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { getEvent } from "@/db/queries/events";
import { listProjects } from "@/db/queries/inbox";
import { listSessions } from "@/db/queries/sessions";
import { sum } from "@/domain/collections";
import { foldOwnHooks, SILENT_RUNS, sortHooks } from "@/domain/hooks/report";
import { describeFailure } from "@/domain/hooks/run";
import { dataOf } from "@/domain/kinds";
import { isImported } from "@/domain/sessions/session";
import { plural } from "@/domain/text/format";
import { replayCommand } from "@/lib/actions/hooks/replay";
import { reportHooks } from "@/lib/actions/hooks/report";
import { reportWaits } from "@/lib/actions/hooks/report-waits";
import { switchesIn } from "@/lib/actions/install/flip-switch";
import { editedFiles } from "@/lib/actions/install/install";
import { consoleHost } from "@/lib/runtime/console-host";
import { flipAction, previewFlipAction, uninstallAction } from "./actions";

export const metadata = { title: "Hooks" };

const SESSIONS = 100;
const PAGE = 20;
const WAITS = 8;

export default async function HooksPage(props: SearchProps) {
  const params = await hooksPage.load(props);
  const { page, hook: chosen, cursor } = params;
  const sort = params.sort ?? undefined;
  const host = consoleHost();
  const { db, claude } = host;
  const projects = listProjects(db)
    .filter(({ path }) => !isImported(path) && path !== claude.config)
    .map(({ path }) => ({ path, href: hooksPage.href({ project: path }) }));
  // Before any session, the config folder stands in for a project: the user's own hooks apply to it.
  const project = params.project ?? projects[0]?.path ?? claude.config;
  const { hooks, files } = reportHooks(host, project, { sessions: SESSIONS, failures: page * PAGE });
  const rows = sortHooks(foldOwnHooks(hooks), sort);
  const switchable = projects.some(({ path }) => path === project) ? project : null;
  const installedIn = editedFiles(host, [switchable ?? claude.config]);
  const recent = listSessions(db, { project, limit: WAITS, cursor: cursor ?? undefined });
  const waits = reportWaits(db, recent.items, hooks);
  const waitsHref = (cursor?: string) => `${hooksPage.href({ project, sort, cursor })}#waits`;

  const shown = new Map(
    hooks.filter(({ key }) => chosen === null || key === chosen).map((hook) => [hook.key, hook]),
  );
  const total = sum([...shown.values()].map(({ failures }) => failures));
  const failures = [...shown.values()]
    .flatMap((hook) => hook.failedRuns.map((run) => ({ ...run, hook })))
    .sort((a, b) => +b.at - +a.at)
    .slice((page - 1) * PAGE, page * PAGE)
    .map((run) => ({
      ...run,
      what: describeFailure(dataOf("hook.run", getEvent(db, run.id)?.data)),
      replay: replayCommand(host.env, run.id),
    }));
  const failuresHref = (hook?: string | null, page?: number) =>
    `${hooksPage.href({ project, sort, hook, page })}#failures`;

  return (
    <Page
      title="Hooks"
      note="Every hook that applies to a project, and what it has done."
      actions={
        <>
          {installedIn.length > 0 && (
            <UninstallButton
              files={installedIn}
              uninstall={uninstallAction.bind(null, switchable, installedIn)}
            />
          )}
          {projects.length > 0 && <ProjectPicker projects={projects} current={project} />}
        </>
      }
    >
      <HookSwitches
        state={switchesIn(host, switchable)}
        project={switchable}
        preview={previewFlipAction}
        apply={flipAction}
      />
      <HookProblems hooks={rows} files={files} project={project} />
      {rows.length > 0 ? (
        <div className="flex flex-col gap-2">
          <HookTable
            hooks={rows}
            project={project}
            failuresHref={failuresHref}
            order={sort}
            orderHref={(sort) => hooksPage.href({ project, sort })}
          />
          <p className="text-muted text-xs">
            {SILENT_RUNS} The figures cover the project’s latest {SESSIONS} sessions.
          </p>
        </div>
      ) : (
        <EmptyState icon={Webhook} title="No hook applies here">
          Hooks in user, project, local and managed settings appear here, and those of plugins.
        </EmptyState>
      )}
      {waits.length > 0 && hooks.some(({ timings }) => timings) && (
        <div id="waits" className="scroll-mt-14">
          <Section
            title="Waiting on hooks"
            note="Hooks that ran side by side count once. Async hooks and idle time do not count."
            actions={
              <>
                {cursor && <ButtonLink href={waitsHref()}>Latest sessions</ButtonLink>}
                {recent.next && <ButtonLink href={waitsHref(recent.next)}>Older sessions</ButtonLink>}
              </>
            }
          >
            <WaitTable
              waits={waits}
              sessions={new Map(recent.items.map((session) => [session.id, session]))}
            />
          </Section>
        </div>
      )}
      {total > 0 && (
        <div id="failures" className="scroll-mt-14">
          <Section
            title="Failures"
            note={`${plural(total, "run")}${chosen ? " of one hook" : ""}, the latest first.`}
            actions={
              <>
                {chosen && <ButtonLink href={failuresHref()}>All hooks</ButtonLink>}
                {page > 1 && <ButtonLink href={failuresHref(chosen, page - 1)}>Newer</ButtonLink>}
                {total > page * PAGE && <ButtonLink href={failuresHref(chosen, page + 1)}>Older</ButtonLink>}
              </>
            }
          >
            <FailureTable
              failures={failures}
              sessions={sessionsById(
                db,
                failures.map(({ sessionId }) => sessionId),
              )}
            />
          </Section>
        </div>
      )}
    </Page>
  );
}

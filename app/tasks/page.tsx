import { ListChecks } from "lucide-react";
import { restoreTaskAction } from "@/app/_lib/actions";
import { sessionsById } from "@/app/_lib/sessions";
import { Pager, pageOf } from "@/components/navigation/pager";
import { type SearchProps, tasksPage } from "@/components/navigation/pages";
import { TaskList } from "@/components/tasks/task-list";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { byList, listTaskVersions } from "@/db/queries/tasks";
import { configFolderOf, notableStates } from "@/domain/sessions/task";
import { configDirsOf } from "@/lib/ingest/config-dirs";
import { taskLists } from "@/lib/ingest/sources/task-lists";
import { consoleHost } from "@/lib/runtime/console-host";

export const metadata = { title: "Tasks" };

const LISTS_PER_PAGE = 20;

export default async function TasksPage(props: SearchProps) {
  const params = await tasksPage.load(props);
  const { db } = consoleHost();
  const dirs = configDirsOf(consoleHost());
  const known = taskLists(db, dirs);
  const all = byList(listTaskVersions(db, { states: notableStates }));
  const { page, pages, offset } = pageOf(all.length, LISTS_PER_PAGE, params.page);
  const lists = all.slice(offset, offset + LISTS_PER_PAGE).map(([list, versions]) => {
    const claude = dirs.pathsOf(configFolderOf(versions[0]?.path ?? ""));
    return {
      config: claude.config,
      list,
      versions,
      history: known.versionsOf({ claude, list }),
      readers: known.usersOf({ claude, list }).map(({ id }) => id),
    };
  });
  const sessions = sessionsById(
    db,
    lists.flatMap(({ readers }) => readers),
  );

  return (
    <Page title="Tasks" note="Each task list, with what was overwritten and what Claude Code will not list.">
      {lists.map(({ config, ...list }) => (
        <TaskList key={config + list.list} {...list} sessions={sessions} restore={restoreTaskAction} />
      ))}
      {all.length === 0 && (
        <EmptyState icon={ListChecks} title="No tasks yet">
          A list appears here when Claude Code, a hook or <code>hookscope task add</code> writes a task.
        </EmptyState>
      )}
      <Pager page={page} pages={pages} href={(page) => tasksPage.href({ page })} />
    </Page>
  );
}

import { ActionButton } from "@/components/actions/action-button";
import type { Action } from "@/components/actions/outcome";
import { Link } from "@/components/navigation/link";
import {
  SessionLink,
  type SessionsById,
  sessionHref,
  sessionTitle,
} from "@/components/sessions/session-link";
import { Section } from "@/components/ui/page";
import { ProjectName } from "@/components/ui/path";
import { Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import { isRestorable, type TaskVersion, writerNames } from "@/domain/sessions/task";
import { baseName, plural, shortId } from "@/domain/text/format";
import { TaskState, TaskText } from "./task-cells";

interface TaskListProps {
  list: string;
  /** The rows. */
  versions: TaskVersion[];
  /** Every version, among which are those that replaced a row. */
  history: TaskVersion[];
  /** The sessions that use the list, the most recently active first. */
  readers: string[];
  sessions: SessionsById;
  restore: Action<string>;
}

export function TaskList({ list, versions, history, readers, sessions, restore }: TaskListProps) {
  const owner = sessions.get(list);
  const title = owner ? sessionTitle(owner) : list;

  return (
    <Section
      title={title}
      note={
        owner ? (
          <Link href={sessionHref(list)} className="hover:underline">
            {owner.project && <ProjectName path={owner.project} />} · <code>{shortId(list)}</code>
          </Link>
        ) : readers.length > 0 ? (
          `A shared list, used by ${plural(readers.length, "session")}.`
        ) : (
          "No recorded session uses this list."
        )
      }
    >
      <Table
        label={`Tasks of ${title}`}
        rows={versions}
        keyOf={({ id }) => id}
        columns={[
          { name: "State", width: "w-28", cell: (version) => <TaskState version={version} /> },
          {
            name: "File",
            width: "w-28 xl:w-40",
            cell: ({ path }) => <code title={path}>{baseName(path)}</code>,
          },
          {
            name: "Task",
            cell: (version) => (
              <TaskText version={version} replacement={history.find(({ id }) => id === version.replacedBy)} />
            ),
          },
          {
            name: "Writer",
            width: owner ? "w-32" : "w-1/4",
            optional: true,
            cell: ({ writer, writerSessionId: id }) => (
              <div className="flex gap-2">
                <span className="shrink-0 text-muted">
                  {writer === "unknown" ? "Not known" : writerNames[writer]}
                </span>
                {id && id !== list && <SessionLink id={id} session={sessions.get(id)} />}
              </div>
            ),
          },
          {
            name: "Written",
            width: "w-28",
            right: true,
            cell: ({ sessionId, eventId, writtenAt }) =>
              sessionId && sessions.has(sessionId) ? (
                <Link href={sessionHref(sessionId, eventId)} className="hover:underline">
                  <Ago at={writtenAt} />
                </Link>
              ) : (
                <Ago at={writtenAt} />
              ),
          },
          {
            name: "Action",
            width: "w-24",
            right: true,
            unnamed: true,
            cell: (version) =>
              isRestorable(version) && (
                <ActionButton
                  action={restore.bind(null, version.id)}
                  label={`Restore task ${version.taskId}`}
                  small
                >
                  Restore
                </ActionButton>
              ),
          },
        ]}
      />
    </Section>
  );
}

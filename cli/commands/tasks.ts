import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { byList, listTaskVersions } from "@/db/queries/tasks";
import {
  describeTaskFault,
  isRestorable,
  notableStates,
  type TaskVersion,
  writerNames,
} from "@/domain/sessions/task";
import { oneLine, shortId } from "@/domain/text/format";
import { isUuid } from "@/lib/claude/paths";

export const tasksCommand = listCommand(
  "tasks",
  "list tasks, with those that were overwritten and those that the client will not list",
).action(async (options: ListOptions) => {
  const { db } = await caughtUp(options);
  const versions = listTaskVersions(db, {
    project: options.project,
    states: options.json ? undefined : notableStates,
  });
  const byId = new Map(versions.map((version) => [version.id, version]));
  const rows = byList(versions).flatMap(([, ofList]) =>
    ofList.map((version) => ({
      ...version,
      subject: version.task?.subject ?? null,
      status: version.state === "listed" ? (version.task?.status ?? null) : version.state,
    })),
  );

  function noteOn(version: TaskVersion): string {
    const heir = byId.get(version.replacedBy ?? "");
    return [
      version.fault && describeTaskFault(version.fault),
      heir && `replaced by ${writerNames[heir.writer]}`,
      version.restoredAs && `restored as ${version.restoredAs}`,
      isRestorable(version) && `hookscope task restore ${shortId(version.id)}`,
    ]
      .filter(Boolean)
      .join("; ");
  }

  sayList(rows, options, {
    empty: "No tasks.",
    columns: {
      id: ({ id }) => shortId(id),
      list: ({ list }) => (isUuid(list) ? shortId(list) : list),
      task: ({ taskId }) => taskId,
      status: ({ status }) => status,
      writer: ({ writer }) => writer,
      subject: ({ subject, text }) => oneLine(subject ?? text ?? "", 40),
      note: noteOn,
    },
  });
});

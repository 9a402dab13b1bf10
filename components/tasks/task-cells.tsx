import { Badge } from "@/components/ui/badge";
import { describeTaskFault, draftOf, type TaskVersion, writerNames } from "@/domain/sessions/task";
import { oneLine } from "@/domain/text/format";

export function TaskState({ version: { state, task, restoredAs } }: { version: TaskVersion }) {
  if (restoredAs) return <Badge>Restored</Badge>;
  if (state === "overwritten") return <Badge tone="danger">Overwritten</Badge>;
  if (!task) return <Badge tone="warning">Invisible</Badge>;
  if (task.status === "in_progress") return <Badge tone="accent">In progress</Badge>;
  return task.status === "completed" ? <Badge tone="good">Completed</Badge> : <Badge>Pending</Badge>;
}

/** The task on one line, and under it whatever went wrong. `replacement` is the version that took its place. */
export function TaskText({
  version,
  replacement,
}: {
  version: TaskVersion;
  replacement: TaskVersion | undefined;
}) {
  const { text, fault, restoredAs } = version;
  const task = version.task ?? draftOf(version);
  const problems = [
    fault && `Claude Code skips this file: ${describeTaskFault(fault)}.`,
    replacement && `Replaced by ${writerNames[replacement.writer]} with ${nameOf(replacement)}.`,
    restoredAs && `Restored as task ${restoredAs}.`,
  ].filter(Boolean);

  return (
    <div className="py-1.5">
      <p title={oneLine(text ?? task?.description ?? "", 1000)} className="truncate">
        {task ? (
          <>
            <span className="mr-1 font-medium">{oneLine(task.subject)}</span>{" "}
            <span className="text-muted">{oneLine(task.description)}</span>
          </>
        ) : (
          <code>{oneLine(text ?? "") || "An empty file"}</code>
        )}
      </p>
      {problems.length > 0 && <p className="whitespace-normal text-muted text-xs">{problems.join(" ")}</p>}
    </div>
  );
}

const nameOf = ({ task }: TaskVersion) =>
  task ? `“${oneLine(task.subject, 60)}”` : "a file that is not listed";

import type { Db } from "@/db/open";
import { listTaskVersions } from "@/db/queries/tasks";
import type { ClaudePaths } from "@/lib/claude/paths";
import { effectsOf, isTaskTool } from "@/lib/claude/tasks/calls";
import { fileNameOf, taskPath } from "@/lib/claude/tasks/lists";
import type { OwnFact } from "@/lib/events/kinds";
import { payloadSchema } from "@/lib/events/payload";
import type { Inference } from "@/lib/ingest/journal";
import { around } from "@/lib/ingest/projections/task-versions";

/** The writes that a TaskCreate or TaskUpdate stands for, which no scan may ever see. */
export const taskCalls =
  (db: Db, claude: ClaudePaths): Inference =>
  ({ kind, data, at, agentId }, session) => {
    if (kind !== "PostToolUse" || !isTaskTool(data.tool_name)) return [];
    const call = payloadSchema.parse(data);
    const list = session.taskList ?? fileNameOf(session.id);

    function taskOf(id: string) {
      const { before } = around(listTaskVersions(db, { path: taskPath(claude, list, id) }), at);
      return before?.task ?? undefined;
    }

    return effectsOf(call, taskOf).map(({ id, task, intent }) => {
      const file = { list, path: taskPath(claude, list, id) };
      const fact: OwnFact = task
        ? {
            kind: "task.write",
            data: { ...file, task, writer: "client", writerSessionId: session.id, intent },
          }
        : { kind: "note.task", data: file };
      // The same for the payload and the transcript, so that the second of them adds nothing.
      const position = `task:${call.tool_use_id ?? at.getTime()}:${id}`;
      return { source: "scan", position, sessionId: session.id, agentId, at, ...fact };
    });
  };
